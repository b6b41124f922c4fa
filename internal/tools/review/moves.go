package review

import (
	"slices"

	"github.com/mc/mc/internal/postgres/csource"
)

// overtaken returns the statements of the base that another has been moved past, where
// one of the two calls a primitive. A comparison of texts may blame either for such a
// move, and it matters to both: a write after its barrier, or a return before its unlock.
func (a *accountant) overtaken(pair csource.Pair) (list []*csource.Statement) {
	if pair.Before == nil || pair.After == nil {
		return nil
	}
	was, is := pair.Before.Statements, pair.After.Statements
	arrivals := map[string][]int{}
	for i, s := range is {
		if pair.Twin[s] == nil {
			arrivals[s.String()] = append(arrivals[s.String()], i)
		}
	}
	synchronises := func(s *csource.Statement) bool {
		return slices.ContainsFunc(a.uses[base].calls(s.Code), func(name string) bool { return isPrimitive(name) || barrier.MatchString(name) })
	}
	for from, moved := range was {
		if pair.Twin[moved] != nil || !acts(moved) || moved.Kind == csource.Log || len(arrivals[moved.String()]) == 0 {
			continue
		}
		to := arrivals[moved.String()][0]
		arrivals[moved.String()] = arrivals[moved.String()][1:]
		for i, s := range was {
			twin := pair.Twin[s]
			if twin != nil && acts(s) && (i < from) != (slices.Index(is, twin) < to) && !slices.Contains(list, s) && (synchronises(moved) || synchronises(s)) {
				list = append(list, s)
			}
		}
	}
	return list
}
