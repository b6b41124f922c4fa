package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/gate"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/words"
)

// row is the sizes at which one variant has the same verdicts.
type row struct {
	variant         string
	sizes           []string
	violated, holds string
}

// rowsOf groups a model's checks by variant, in order of first mention.
func rowsOf(model string, checks []gate.Check) []row {
	var rows []row
	var variants []string
	loaded, _ := checker.Load(model)
	for _, check := range checks {
		if check.Model != model {
			continue
		}
		next := row{variant: cmp.Or(check.Variant, "(the first)")}
		next.violated, next.holds = verdicts(check)
		i := slices.IndexFunc(rows, func(r row) bool {
			return r.variant == next.variant && r.violated == next.violated && r.holds == next.holds
		})
		if i < 0 {
			i, rows, variants = len(rows), append(rows, next), append(variants, next.variant)
		}
		rows[i].sizes = append(rows[i].sizes, size(loaded, check.Config))
	}
	slices.SortStableFunc(rows, func(a, b row) int { return slices.Index(variants, a.variant) - slices.Index(variants, b.variant) })
	return rows
}

// size leaves out the defaults, all of which mc gate --update writes into the file.
// One default may depend on another parameter. model is nil if it does not load.
func size(model *checker.Model, config checker.Config) string {
	params := config.Params
	if model != nil {
		if description, err := model.Describe(config); err == nil {
			params = target.Changed(description.Params)
		}
	}
	if len(params) == 0 {
		return "defaults"
	}
	return "`" + strings.ReplaceAll(strings.Join(target.Settings(params), " "), "|", `\|`) + "`"
}

func verdicts(check gate.Check) (violated, holds string) {
	var broken, held []string
	for _, name := range slices.Sorted(maps.Keys(check.Expect)) {
		if check.Expected(name) == checker.Violated {
			broken = append(broken, words.Markdown(name))
		}
	}
	for _, name := range slices.Sorted(slices.Values(check.Properties)) {
		// Every check includes assertions, so that goes without saying.
		if check.Expected(name) == checker.Holds && name != "assertions" {
			held = append(held, words.Markdown(name))
		}
	}
	switch {
	case check.Properties != nil:
		holds = strings.Join(held, ", ")
	case broken == nil:
		holds = "all"
	default:
		holds = "all others"
	}
	return strings.Join(broken, ", "), holds
}

func table(rows []row) string {
	var text strings.Builder
	text.WriteString("\n| Variant | Parameters | Violated | Holds |\n|---|---|---|---|\n")
	for i, r := range rows {
		variant := words.Markdown(r.variant)
		if i > 0 && rows[i-1].variant == r.variant {
			variant = ""
		}
		fmt.Fprintf(&text, "| %s | %s | %s | %s |\n", variant, strings.Join(r.sizes, "; "), r.violated, r.holds)
	}
	return text.String() + "\n"
}
