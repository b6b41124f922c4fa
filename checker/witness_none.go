package checker

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/story"
)

// explainUnreached says how far runs get on the way to a line.
func (q *question) explainUnreached(ctx context.Context, w *Witness, statements []int, covered []bool) (err error) {
	obstacle, statement := q.obstacleBefore(statements, covered)
	w.HowFar = append(w.HowFar, obstacle)
	if statement >= 0 && !q.config.Sys.Covered[statement] {
		_, w.Nearest, err = q.runTo(ctx, []int{statement})
	}
	return err
}

// obstacleBefore also returns the statement that runs get as far as, or -1.
func (q *question) obstacleBefore(statements []int, covered []bool) (Obstacle, int) {
	program, target := q.build.program, q.positionOf(statements[0])
	marks := program.Sites(func(in *code.Instr) bool { return in.Op == code.OpCover && slices.Contains(statements, int(in.N)) })
	barrier := program.BarrierBefore(marks, covered)
	if slices.Contains(statements, barrier.Statement) {
		return Obstacle{target.File, target.Line, "Only a property's condition runs that line, or a step that then blocks and so has no effect."}, -1
	}
	if barrier.Statement < 0 {
		function := q.build.loaded.Statements[statements[0]].Function
		if barrier.Uncalled != nil {
			function = barrier.Uncalled.Name
		}
		return Obstacle{target.File, target.Line, fmt.Sprintf("Nothing that runs calls %s.", function)}, -1
	}
	at, rest := q.positionOf(barrier.Statement), "but none gets past it"
	if barrier.Branches {
		rest = fmt.Sprintf("but none goes on from there towards %s:%d", target.File, target.Line)
	}
	message := fmt.Sprintf("Runs get as far as `%s` at %s:%d, %s.", quote(q.sources()[at.File], at.Line), at.File, at.Line, rest)
	return Obstacle{at.File, at.Line, message}, barrier.Statement
}

var indexes = regexp.MustCompile(`\[[^]]*\]|[#@]\d+`)

// lastName is the variable or the field that a path ends in.
func lastName(path string) string {
	path = strings.TrimLeft(indexes.ReplaceAllString(path, ""), "*")
	return path[strings.LastIndexByte(path, '.')+1:]
}

// explainUnmet says why a condition is never true: by the lines that would write what it
// reads but never run, or else by the state in which it comes nearest.
func (q *question) explainUnmet(ctx context.Context, w *Witness, p interp.Property, found *search.Result) error {
	const mostObstacles = 3
	sys := q.config.Sys
	approach, err := story.TellApproach(q.grace, sys, found.Variable, p.Condition)
	if err != nil && q.grace.Err() != nil {
		return nil //nolint:nilerr // out of time, the answer goes without its explanation
	} else if err != nil {
		return err
	}
	var told []int
	for _, cell := range approach.Cells {
		name := lastName(sys.CellName(cell))
		for _, store := range sys.Program.Sites(func(in *code.Instr) bool { return in.Op == code.OpStore && lastName(in.Name) == name }) {
			mark := store.MarkOf()
			if mark < 0 || found.Covered[mark] || len(w.HowFar) == mostObstacles {
				continue
			}
			obstacle, statement := q.obstacleBefore([]int{mark}, found.Covered)
			if slices.Contains(told, statement) {
				continue
			}
			at := q.positionOf(mark)
			obstacle.Message = fmt.Sprintf("The condition reads %s, and no run executes the write to %s at %s:%d. %s", sys.CellName(cell), name, at.File, at.Line, obstacle.Message)
			told, w.HowFar = append(told, statement), append(w.HowFar, obstacle)
		}
	}
	if len(told) > 0 && told[0] >= 0 && !sys.Covered[told[0]] {
		_, w.Nearest, err = q.runTo(ctx, told[:1])
		return err
	}
	w.Nearest = approach.Trace
	w.Nearest.Summary = "Of some random runs, this one gets furthest through the condition of " + p.Name + ", which is still false."
	q.label(withoutLogs(w.Nearest), sys)
	if len(told) == 0 {
		message := "No line that would help the condition is left unrun: the values that it asks for never come together."
		w.HowFar = []Obstacle{{p.Position.Filename, p.Position.Line, message}}
	}
	return nil
}
