package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
)

func first[T any](n int, list []T) []T { return list[:min(n, len(list))] }

// printProfile prints all of it if it was asked for, and otherwise its top three.
func (o outcome) printProfile(con *console) {
	p := o.Profile
	switch {
	case p == nil:
	case o.options.Profile:
		scope := ""
		if p.States < o.States {
			scope = fmt.Sprintf(", going by the first %s", humanize.Comma(p.States))
		}
		con.printf("\n%s\n%s", con.paint(bold, "Where the states come from"+scope), profileTables(p))
		printAdvice(con, "What would help", p.Advice)
	default:
		printAdvice(con, "Where the states come from (--profile says more)", first(3, p.Advice))
	}
}

func printAdvice(con *console, title string, advice []string) {
	if len(advice) == 0 {
		return
	}
	con.printf("\n%s\n", con.paint(bold, title))
	for i, sentence := range advice {
		con.printf("  %d. %s\n", i+1, wrap(sentence, len("  1. "), con.width))
	}
}

func profileTables(p *checker.Profile) string {
	const mostRows, fewValues = 8, 8
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i := range cells {
			cells[i] = words.OneLine(cells[i])
		}
		_, _ = fmt.Fprintln(table, strings.TrimRight("  "+strings.Join(cells, "\t"), " ")) // a Builder cannot fail
	}
	head := func(rows int, cells ...string) {
		if rows > 0 {
			row()
			row(cells...)
		}
	}
	number := func(n int) string { return humanize.Comma(int64(n)) }
	percent := func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
	factor := func(m checker.Multiplier) string { return fmt.Sprintf("x%.1f", m.Factor) }

	row("A factor is how many times fewer states there would be without it.")
	variables := slices.DeleteFunc(slices.Clone(p.Variables), func(m checker.Multiplier) bool { return m.Factor < 1.05 && m.Values < fewValues })
	head(len(variables), "Variable", "Factor", "Values")
	for _, m := range first(mostRows, variables) {
		row(m.Name, factor(m), number(m.Values))
	}
	head(len(p.Processes), "Process", "Factor", "Values", "Share of steps")
	for _, m := range first(mostRows, p.Processes) {
		row(m.Name, factor(m), number(m.Values), percent(m.Steps))
	}
	head(len(p.Locals), "Local", "Process", "Values")
	for _, local := range first(mostRows/2, p.Locals) {
		row(strings.TrimSuffix(local.Name+" in "+local.Function, " in "), local.Process, number(local.Values))
	}
	head(len(p.Lines), "Line", "Function", "States in which a process can go on from there")
	for _, line := range first(mostRows, p.Lines) {
		row(fmt.Sprintf("%s:%d", line.File, line.Line), line.Function, percent(line.Share))
	}
	head(len(p.Time), "Time", "Spent on")
	for i, spent := range p.Time {
		if i == 0 || spent.Seconds > 0 {
			row(fmt.Sprintf("%.2f s", spent.Seconds), spent.Phase)
		}
	}
	_ = table.Flush()
	return out.String()
}
