package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
)

func (b *bench) printf(format string, args ...any) { _, _ = fmt.Fprintf(b.out, format, args...) }

func (b *bench) table(rows []row) {
	lines := []string{"model\trun\tstates\ttransitions\tseconds\tCPU seconds\tmillion states/s\tpeak bytes/state"}
	for _, r := range rows {
		lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%s\t%.2f\t%.2f\t%.2f\t%.1f",
			r.job, r.label, humanize.Comma(r.states), humanize.Comma(r.transitions),
			r.wall.Seconds(), r.cpu.Seconds(), 1e-6/r.secondsPerState(), r.bytesPerState()))
	}
	b.columns(lines)
}

// columns prints lines with their tabs aligned.
func (b *bench) columns(lines []string) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(w, strings.Join(lines, "\n"))
	_ = w.Flush() // a Builder cannot fail
	b.printf("\n%s\n", &text)
}
