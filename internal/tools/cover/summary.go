package cover

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/mc/mc/checker"
)

// tally counts the statements of one function.
type tally struct {
	function   string
	start      checker.Position
	ran, total int
	missed     []int // lines
}

func (t *tally) add(s checker.Statement) {
	t.total++
	if s.Ran {
		t.ran++
	} else {
		t.missed = append(t.missed, s.Start.Line)
	}
}

// share rounds down, so that 100% means every statement.
func (t *tally) share() string {
	if t.total == 0 {
		return "0/0\t-"
	}
	return fmt.Sprintf("%d/%d\t%d%%", t.ran, t.total, 100*t.ran/t.total)
}

// WriteSummary writes a line for each function, with the share of its
// statements that ran and the lines of those that did not, and then the total.
func WriteSummary(w io.Writer, statements []checker.Statement) error {
	var (
		all       tally
		functions []*tally
		byName    = map[function]*tally{}
	)
	for _, s := range distinct(statements) {
		k := functionOf(s)
		if byName[k] == nil {
			byName[k] = &tally{function: s.Function, start: s.Start}
			functions = append(functions, byName[k])
		}
		byName[k].add(s)
		all.add(s)
	}

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	var rows strings.Builder
	for _, f := range functions {
		fmt.Fprintf(&rows, "%s:%d\t%s\t%s%s\n", f.start.File, f.start.Line, f.function, f.share(), neverRan(f))
	}
	fmt.Fprintf(&rows, "total\tstatements that ran\t%s\n", all.share())
	if _, err := io.WriteString(table, rows.String()); err != nil {
		return err
	}
	return table.Flush()
}

func neverRan(t *tally) string {
	lines := slices.Compact(t.missed)
	if len(lines) == 0 || t.ran == 0 {
		return ""
	}
	var runs []string
	for first := 0; first < len(lines); {
		last := first
		for last+1 < len(lines) && lines[last+1] == lines[last]+1 {
			last++
		}
		run := strconv.Itoa(lines[first])
		if last > first {
			run += "-" + strconv.Itoa(lines[last])
		}
		runs = append(runs, run)
		first = last + 1
	}
	return "  never ran: " + strings.Join(runs, ", ")
}
