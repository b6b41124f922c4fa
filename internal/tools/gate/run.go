package gate

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/internal/tools/subject"
)

const runSchema = 1

// Run is the results of a whole gate or of one shard: what --format json prints
// and --merge reads.
type Run struct {
	Schema int    `json:"schema"`
	File   string `json:"file"`
	// Digest stands for the checks and their models' source, so that shards of
	// different gates are not joined.
	Digest string `json:"digest"`
	// Total is the number of checks in all shards.
	Total  int `json:"total"`
	Shard  int `json:"shard"`
	Shards int `json:"shards"`
	// Outcome is that of the worst check.
	Outcome report.Outcome `json:"outcome"`
	Checks  []Result       `json:"checks"`
}

// NewRun starts the run of one of several shards, counted from 1.
func (g *Gate) NewRun(shard, shards int) *Run {
	return &Run{
		Schema: runSchema, File: relative(g.Path), Digest: g.digest(), Total: len(g.Checks),
		Shard: shard, Shards: shards, Outcome: report.Passed, Checks: []Result{},
	}
}

// Indexes lists the checks that belong to the run. They are dealt like cards,
// since neighbours in a file tend to cost about the same.
func (r *Run) Indexes() []int {
	var indexes []int
	for i := range r.Total {
		if i%r.Shards == r.Shard-1 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Add records a result.
func (r *Run) Add(result Result) {
	r.Checks = append(r.Checks, result)
	r.Outcome = report.Worst(r.Outcome, result.Outcome)
}

// Refusal is the run of a gate that could not start, with a result for each of
// the problems that err joins.
func Refusal(path string, err error) *Run {
	run := &Run{Schema: runSchema, File: relative(path), Shard: 1, Shards: 1}
	list := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		list = joined.Unwrap()
	}
	for _, problem := range list {
		result := Result{Name: run.File, Place: report.Place{File: run.File}, Outcome: report.Broken, Error: problem.Error()}
		if placed, ok := errors.AsType[*checker.Error](problem); ok {
			result.Place.Line, result.Error = placed.Position.Line, placed.Message
			result.Name = result.Place.String()
		}
		run.Add(result)
	}
	return run
}

// Report is the run as the formats other than JSON tell it. version is mc's.
func (r *Run) Report(version string) report.Report {
	cases := make([]report.Case, len(r.Checks))
	for i, result := range r.Checks {
		cases[i] = result.Case()
	}
	return report.Report{Tool: "mc gate", Version: version, Cases: cases}
}

// Write writes the run in any of the formats.
func (r *Run) Write(w io.Writer, format report.Format, version string, options report.Options) error {
	if format != report.JSON {
		return report.Write(w, r.Report(version), format, options)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// digest ignores what differs between checkouts: paths and line endings.
func (g *Gate) digest() string {
	hash := sha256.New()
	seen := map[*subject.Subject]bool{}
	for _, c := range g.loaded {
		_, _ = fmt.Fprintf(hash, "%q %q %q %q %q %t\n", c.Model, c.Variant, c.Params, c.Properties, c.Expect, c.Strict)
		if seen[c.model] {
			continue
		}
		seen[c.model] = true
		for _, file := range c.model.Files() {
			hash.Write(bytes.ReplaceAll(file.Text, []byte("\r"), nil))
		}
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}
