package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/internal/tools/shards"
)

// mostChecks is more than a gate file can hold.
const mostChecks = largestFile / 8

// Merge joins the JSON files of a gate's shards into one run. Missing shards
// make it incomplete; files that do not belong together are an error.
func Merge(paths []string) (*Run, error) {
	runs, missing, err := shards.Read("mc gate", paths, (*Run).label)
	if err != nil {
		return nil, err
	}
	var results []Result
	for _, run := range runs {
		results = append(results, run.Checks...)
	}
	first := runs[0]
	merged := &Run{Schema: runSchema, File: first.File, Digest: first.Digest, Total: first.Total, Shard: 1, Shards: 1, Outcome: report.Passed}
	slices.SortFunc(results, func(a, b Result) int { return a.Number - b.Number })
	for _, result := range results {
		result.Outcome = result.judge()
		merged.Add(result)
	}
	if missing != "" {
		merged.Add(Result{Name: "missing shards", Place: report.Place{File: first.File}, Outcome: report.Incomplete, Missing: missing})
	}
	return merged, nil
}

// label refuses a run that is not one whole shard.
func (r *Run) label() (label shards.Label, _ error) {
	switch {
	case r.Total == 0 && len(r.Checks) > 0 && r.Checks[0].Error != "":
		return label, fmt.Errorf("that shard did not start: %s: %s", r.Checks[0].Place, r.Checks[0].Error)
	case r.Digest == "" || r.Total < 1 || r.Total > mostChecks || r.Shard < 1 || r.Shard > r.Shards:
		return label, errors.New("it is not the output of mc gate --format json")
	case !slices.EqualFunc(r.Checks, r.Indexes(), func(result Result, index int) bool { return result.Number == index+1 }):
		return label, fmt.Errorf("it does not hold exactly the checks of shard %d/%d", r.Shard, r.Shards)
	}
	return shards.Label{Index: r.Shard, Count: r.Shards, Whole: fmt.Sprint(r.Digest, r.Total)}, nil
}
