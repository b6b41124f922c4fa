package review

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/internal/tools/shards"
)

// Merge joins the JSON files of a review's shards. A missing shard leaves the review
// unchecked; files that do not belong together are an error.
func Merge(paths []string, allowUnchecked bool) (*Conclusion, error) {
	parts, missing, err := shards.Read("mc review", paths, func(object *conclusionJSON) (shards.Label, error) {
		if err := object.validate(); err != nil {
			return shards.Label{}, err
		}
		return shards.Label{Index: object.Shard.Index, Count: object.Shard.Count, Whole: object.Shard.Plan.Digest}, nil
	})
	if err != nil {
		return nil, err
	}
	plan := parts[0].Shard.Plan
	var results []Result
	for _, part := range parts {
		if other := part.Shard.Plan; len(other.Scenarios) != len(plan.Scenarios) || len(other.Lines) != len(plan.Lines) {
			return nil, errors.New("the shards have one digest but different plans, so one has been edited")
		}
		results = append(results, part.Shard.Results...)
	}
	slices.SortFunc(results, func(a, b Result) int { return a.Number - b.Number })
	c := Conclude(plan, results, 1, 1, allowUnchecked)
	if missing != "" {
		c.Unchecked = append(c.Unchecked, Gap{Kind: Cut, Place: Place{Reason: "there is no result for shard " + missing}})
	}
	return c, nil
}

func (object *conclusionJSON) validate() error {
	shard := object.Shard
	switch {
	case object.Error != "":
		return fmt.Errorf("that shard did not finish: %s", object.Error)
	case shard == nil || shard.Plan == nil || shard.Count < 1:
		return errors.New("it is not the output of mc review --shard I/N --format json")
	}
	var numbers []int
	for index := range shard.Plan.Scenarios {
		if inShard(index, shard.Index, shard.Count) {
			numbers = append(numbers, index+1)
		}
	}
	if !slices.EqualFunc(shard.Results, numbers, func(r Result, number int) bool {
		return r.Number == number && !slices.ContainsFunc(r.Ran, func(line int) bool { return line < 0 || line >= len(shard.Plan.Lines) })
	}) {
		return fmt.Errorf("it does not hold exactly the scenarios of shard %d/%d", shard.Index, shard.Count)
	}
	return nil
}
