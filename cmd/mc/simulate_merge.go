package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/tools/shards"
)

// huntJSON is what mc simulate prints, and what its --merge reads.
type huntJSON struct {
	sourcedJSON
	Seed   uint64 `json:"seed"`
	Runs   int64  `json:"runs"`
	Shard  int    `json:"shard"`
	Shards int    `json:"shards"`
	// Run is there under --show.
	Run *traceJSON `json:"run,omitempty"`
	// Digest stands for the model and all settings but the shard's number.
	Digest string `json:"digest"`
	// Interrupted is true if a signal ended it before its runs or its time were up.
	Interrupted bool       `json:"interrupted"`
	Error       *errorJSON `json:"error,omitempty"`
}

func (s *simulate) digest(files []checker.File, found *checker.Result) string {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, found.Model.Variant, found.Model.Params, s.options.Properties, s.options.Seed, s.options.Runs, s.options.MaxSteps)
	for _, file := range files {
		sum.Write(file.Text)
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// mergeShards exits 2 for a lost shard, since finding nothing exits 3 already.
func (s *simulate) mergeShards(con *console, paths []string) (exitCode, error) {
	parts, missing, err := shards.Read("mc simulate", paths, func(part *huntJSON) (shards.Label, error) {
		switch {
		case part.Error != nil:
			return shards.Label{}, errors.New("that shard did not start: " + part.Error.Message)
		case part.Interrupted && part.Verdict != checker.Violated:
			return shards.Label{}, errors.New("that shard was interrupted; run it again")
		}
		return shards.Label{Index: part.Shard, Count: part.Shards, Whole: part.Digest}, nil
	})
	if err != nil {
		return refuse(con, s.format, err)
	}
	violating := slices.IndexFunc(parts, func(part *huntJSON) bool { return part.Verdict == checker.Violated })
	if missing != "" && violating < 0 {
		return refuse(con, s.format, errors.New("there is no result for shard "+missing))
	}
	whole := *parts[max(violating, 0)]
	whole.Runs, whole.Transitions, whole.Seconds, whole.Shard, whole.Shards, whole.Unchecked = 0, 0, 0, 1, 1, []checker.Unchecked{}
	for _, part := range parts {
		whole.Runs, whole.Transitions, whole.Seconds = whole.Runs+part.Runs, whole.Transitions+part.Transitions, whole.Seconds+part.Seconds
		for _, place := range part.Unchecked {
			if !slices.Contains(whole.Unchecked, place) {
				whole.Unchecked = append(whole.Unchecked, place)
			}
		}
	}
	if missing != "" {
		whole.Remarks = append(whole.Remarks, "there is no result for shard "+missing)
	}
	code := exitIncomplete
	if violating >= 0 {
		code = exitFail
	}
	if s.format == jsonFormat {
		return code, con.printJSON(whole)
	}
	printMerged(con, whole, parts)
	return code, nil
}

func printMerged(con *console, whole huntJSON, parts []*huntJSON) {
	printUnchecked(con, whole.Unchecked)
	printRemarks(con, whole.Remarks)
	con.printf("%s: %s with seed %d in %s\n", words.OneLine(whole.Model), words.Count(whole.Runs, "random run", "random runs"),
		whole.Seed, words.Count(len(parts), "shard", "shards"))
	for _, part := range parts {
		for _, property := range part.Properties {
			if property.Verdict == checker.Violated {
				con.printf("%s %s; the same command with --shard %d/%d shows the run\n", con.paint(red, "Violated:"), words.OneLine(property.Name), part.Shard, part.Shards)
			}
		}
	}
	if whole.Verdict != checker.Violated {
		printNothingFound(con)
	}
}
