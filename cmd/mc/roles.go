package main

import (
	"fmt"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
)

// withoutOnRequest lists the properties to check when the user has named none, with
// a remark on those that it leaves out. Both are nil if it leaves out none.
func withoutOnRequest(model *checker.Model, config checker.Config) (names, remarks []string) {
	description, err := model.Describe(config)
	if err != nil {
		return nil, nil // the search reports it
	}
	var left []string
	for _, p := range description.Properties {
		if p.Role == checker.OnRequest {
			left = append(left, p.Name)
		} else {
			names = append(names, p.Name)
		}
	}
	if left == nil {
		return nil, nil
	}
	return names, []string{fmt.Sprintf("left out, as the design does not promise it: %s; name it with --property", strings.Join(left, ", "))}
}

// foldScaffolding keeps the claims, and the scaffolding that fails. It counts the
// rest by verdict.
func foldScaffolding(properties []checker.PropertyResult) (shown []checker.PropertyResult, folded map[checker.Verdict]int) {
	var failing []checker.PropertyResult
	folded = map[checker.Verdict]int{}
	for _, p := range properties {
		switch {
		case p.Role != checker.Scaffolding:
			shown = append(shown, p)
		case p.Verdict == checker.Violated:
			failing = append(failing, p)
		default:
			folded[p.Verdict]++
		}
	}
	return append(shown, failing...), folded
}

func scaffoldingChecks(n int) string {
	return words.Count(n, "check", "checks") + " of the model itself"
}
