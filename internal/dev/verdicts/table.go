package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/gate"
)

// row is the sizes at which one variant has the same verdicts.
type row struct {
	variant         string
	sizes           []string
	violated, holds []string
}

// rowsOf groups a built-in model's checks by variant, in order of first mention.
func rowsOf(ref string, checks []gate.Check) ([]row, error) {
	model, err := checker.Load(ref)
	if err != nil {
		return nil, err
	}
	var rows []row
	var variants []string
	for _, check := range checks {
		if check.Model != ref {
			continue
		}
		description, err := model.Describe(check.Config)
		if err != nil {
			return nil, err
		}
		next := newRow(check, description)
		i := slices.IndexFunc(rows, func(r row) bool {
			return r.variant == next.variant && slices.Equal(r.violated, next.violated) && slices.Equal(r.holds, next.holds)
		})
		if i < 0 {
			i, rows, variants = len(rows), append(rows, next), append(variants, next.variant)
		}
		rows[i].sizes = append(rows[i].sizes, size(description.Params))
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("mc.toml has no check of %s", ref)
	}
	slices.SortStableFunc(rows, func(a, b row) int { return slices.Index(variants, a.variant) - slices.Index(variants, b.variant) })
	return rows, nil
}

// newRow leaves out what goes without saying: that assertions hold, and the
// Sometimes properties, which test the model rather than the design.
func newRow(check gate.Check, description *checker.Description) row {
	r := row{variant: description.Variant}
	for _, p := range description.Properties {
		switch {
		case check.Expected(p.Name) == checker.Violated:
			r.violated = append(r.violated, p.Name)
		case p.Kind == "assertions" || p.Kind == "sometimes":
		case check.Properties == nil || slices.Contains(check.Properties, p.Name):
			r.holds = append(r.holds, p.Name)
		}
	}
	return r
}

func size(params []checker.Param) string {
	var settings []string
	for _, param := range params {
		if param.Value != param.Default {
			settings = append(settings, target.Setting(param.Name, param.Value))
		}
	}
	if settings == nil {
		return "defaults"
	}
	return "`" + strings.ReplaceAll(strings.Join(settings, " "), "|", `\|`) + "`"
}

func (r row) checked() []string {
	return slices.Sorted(slices.Values(slices.Concat(r.violated, r.holds)))
}

func (r row) checksAll(names []string) bool {
	checked := r.checked()
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(checked, name) })
}

// mainSet is the set of properties that saves most words if it is named only once.
func mainSet(rows []row) []string {
	sets, saving := map[string][]string{}, map[string]int{}
	for _, r := range rows {
		sets[list(r.checked())] = r.checked()
	}
	for key, set := range sets {
		for _, r := range rows {
			if r.checksAll(set) {
				saving[key] += len(set) - 1
			}
		}
	}
	return sets[slices.MaxFunc(slices.Sorted(maps.Keys(sets)), func(a, b string) int { return cmp.Compare(saving[a], saving[b]) })]
}

func (r row) holdsText(main []string) string {
	if !r.checksAll(main) {
		return list(r.holds)
	}
	others := slices.DeleteFunc(slices.Clone(r.holds), func(name string) bool { return slices.Contains(main, name) })
	switch {
	case len(others) == len(r.holds):
		return list(others)
	case len(r.holds)-len(others) == len(main):
		return list(append([]string{"the main set"}, others...))
	}
	return list(append([]string{"the rest of the main set"}, others...))
}

func list(names []string) string { return words.Markdown(strings.Join(names, ", ")) }

func table(rows []row) string {
	main := mainSet(rows)
	var text strings.Builder
	text.WriteString("\n| Variant | Parameters | Violated | Holds |\n|---|---|---|---|\n")
	for i, r := range rows {
		variant := words.Markdown(r.variant)
		if i > 0 && rows[i-1].variant == r.variant {
			variant = ""
		}
		fmt.Fprintf(&text, "| %s | %s | %s | %s |\n", variant, strings.Join(r.sizes, "; "), list(r.violated), r.holdsText(main))
	}
	fmt.Fprintf(&text, "\nThe main set is %s. Parameters that are not named have their defaults. `assertions` and the `Sometimes`\n"+
		"properties are named only where they are violated. The table is made from `mc.toml`, which CI runs.\n\n", list(main))
	return text.String()
}
