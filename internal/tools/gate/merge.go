package gate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mc/mc/internal/tools/report"
)

// mostChecks is more than a gate file can hold.
const mostChecks = largestFile / 8

// ShardError is a file that is no whole shard.
type ShardError struct {
	Path string
	Err  error
}

func (e *ShardError) Error() string { return fmt.Sprintf("cannot merge %s: %v", e.Path, e.Err) }
func (e *ShardError) Unwrap() error { return e.Err }

// Merge joins the JSON files of a gate's shards into one run. Missing shards
// make it incomplete; files that do not belong together are an error.
func Merge(paths []string) (*Run, error) {
	var first *Run
	var results []Result
	from := map[int]string{}
	for _, path := range paths {
		run, err := readRun(path)
		if err != nil {
			return nil, &ShardError{path, err}
		}
		if first == nil {
			first = run
		}
		switch {
		case run.Digest != first.Digest || run.Total != first.Total:
			return nil, fmt.Errorf("%s and %s come from different gate files or models", paths[0], path)
		case run.Shards != first.Shards:
			return nil, fmt.Errorf("%s is one of %d shards, but %s is one of %d", paths[0], first.Shards, path, run.Shards)
		case from[run.Shard] != "":
			return nil, fmt.Errorf("%s and %s are both shard %d/%d", from[run.Shard], path, run.Shard, run.Shards)
		}
		from[run.Shard] = path
		results = append(results, run.Checks...)
	}
	if first == nil {
		return nil, errors.New("there are no shards to merge")
	}

	merged := &Run{Schema: runSchema, File: first.File, Digest: first.Digest, Total: first.Total, Shard: 1, Shards: 1, Outcome: report.Passed}
	slices.SortFunc(results, func(a, b Result) int { return a.Number - b.Number })
	for _, result := range results {
		merged.Add(result)
	}
	if missing := missingShards(from, first.Shards); missing != "" {
		merged.Add(Result{Name: "missing shards", Place: report.Place{File: first.File}, Outcome: report.Incomplete, Missing: missing})
	}
	return merged, nil
}

func missingShards(from map[int]string, shards int) string {
	const mostNamed = 20
	var missing []string
	for shard := 1; shard <= shards; shard++ {
		if from[shard] != "" {
			continue
		}
		if len(missing) == mostNamed {
			return strings.Join(missing, ", ") + " and more"
		}
		missing = append(missing, fmt.Sprintf("%d/%d", shard, shards))
	}
	return strings.Join(missing, ", ")
}

func readRun(path string) (*Run, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseRun(text)
}

func parseRun(text []byte) (*Run, error) {
	var run Run
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte(byteOrderMark)), &run)
	switch {
	case run.Schema > runSchema:
		return nil, fmt.Errorf("its schema %d is later than this mc reads (%d); install a newer mc", run.Schema, runSchema)
	case err != nil:
		return nil, report.NotWhole("mc gate", text, err)
	case run.Total == 0 && len(run.Checks) > 0 && run.Checks[0].Error != "":
		return nil, fmt.Errorf("that shard did not start: %s: %s", run.Checks[0].Place, run.Checks[0].Error)
	case run.Schema != runSchema || run.Digest == "" || run.Total < 1 || run.Total > mostChecks || run.Shard < 1 || run.Shard > run.Shards:
		return nil, errors.New("it is not the output of mc gate --format json")
	case !slices.EqualFunc(run.Checks, run.Indexes(), func(r Result, index int) bool { return r.Number == index+1 }):
		return nil, fmt.Errorf("it does not hold exactly the checks of shard %d/%d", run.Shard, run.Shards)
	}
	for i := range run.Checks {
		run.Checks[i].Outcome = run.Checks[i].judge()
	}
	return &run, nil
}
