package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/gate"
)

// row is the sizes at which one variant has the same verdicts.
type row struct {
	variant string
	sizes   []string
	// verdict names the claims that are violated.
	verdict string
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
			return r.variant == next.variant && r.verdict == next.verdict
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

// newRow leaves out the scaffolding, which tests the model rather than the design.
func newRow(check gate.Check, description *checker.Description) row {
	var violated, checked []string
	for _, p := range description.Properties {
		if p.Role != checker.Claim || check.Properties != nil && !slices.Contains(check.Properties, p.Name) {
			continue
		}
		checked = append(checked, p.Name)
		if check.Expected(p.Name) == checker.Violated {
			violated = append(violated, p.Name)
		}
	}
	verdict := "none"
	if violated != nil {
		verdict = list(violated)
	}
	switch {
	case check.Properties == nil:
	case len(violated) == len(checked):
		verdict += " (no other is checked)"
	default:
		verdict += " (checked: " + list(checked) + ")"
	}
	return row{variant: description.Variant, verdict: verdict}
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

func list(names []string) string { return words.Markdown(strings.Join(names, ", ")) }

const legend = "Each claim that a row does not name holds there, and each parameter that it does not name has its default.\n" +
	"The table is made from the model's gate files, which CI runs."

func table(rows []row) string {
	var text strings.Builder
	text.WriteString("\n| Variant | Parameters | Violated |\n|---|---|---|\n")
	for i, r := range rows {
		variant := words.Markdown(r.variant)
		if i > 0 && rows[i-1].variant == r.variant {
			variant = ""
		}
		fmt.Fprintf(&text, "| %s | %s | %s |\n", variant, strings.Join(r.sizes, "; "), r.verdict)
	}
	text.WriteString("\n" + legend + "\n\n")
	return text.String()
}
