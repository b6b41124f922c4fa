package story

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/traces"
)

// tellTurns says which turn of its loop each blocked process is in the middle of. What
// sent it there is often private, such as the kind of a message, so no dependence leads to it.
func (a *analysis) tellTurns() {
	var sentences []string
	var steps []int
	for p, standing := range a.trace.Final {
		if standing.Status != traces.Blocked {
			continue
		}
		if step, calls := a.lastTurn(p); step >= 0 {
			steps = append(steps, step)
			sentences = append(sentences, fmt.Sprintf("%s is still at what it took up in step %d: it is blocked in %s.",
				standing.Process, step+1, strings.Join(calls, " > ")))
		}
	}
	if len(steps) > 0 {
		a.point("blocked", strings.Join(sentences, " "), steps...)
	}
}

// lastTurn finds the innermost loop that a waiting process has made a call from, and not
// returned to. It returns the last step with a note before that call, or -1, and the calls since.
func (a *analysis) lastTurn(p int) (step int, calls []string) {
	stack := a.waits[p].Stack
	var own []int // the process's steps since it was last restarted or interrupted, the latest first
	for i := len(a.seen) - 1; i >= 0 && !slices.Contains(a.seen[i].Signalled, p); i-- {
		if a.moves[i].Process == p {
			own = append(own, i)
		}
	}
	for depth := len(stack) - 1; depth > 0; depth-- {
		calls = callNames(stack[depth:])
		entered := slices.IndexFunc(own, func(i int) bool { return a.seen[i].Kept <= depth })
		if len(calls) == 0 || stack[depth-1].Library || entered < 0 {
			continue
		}
		before := own[entered:]
		if end := slices.IndexFunc(before, func(i int) bool { return a.seen[i].Kept < depth }); end >= 0 {
			before = before[:end]
		}
		noted := slices.IndexFunc(before, func(i int) bool { return a.trace.Steps[i].Note != "" })
		if noted >= 0 && a.goesBack(before, stack[:depth]) {
			return before[noted], calls
		}
	}
	return -1, nil
}

// goesBack reports whether some steps within the last call of a stack, the latest
// first, take that call back to an earlier line, or to the one that they return to.
func (a *analysis) goesBack(steps []int, stack []interp.Frame) bool {
	depth := len(stack)
	next := stack[depth-1].Position.Line
	for _, i := range steps {
		seen := a.seen[i]
		line := seen.Stack[depth-1].Position.Line
		if next < line || next == line && seen.Kept == depth && len(callNames(seen.Stack[depth:])) > 0 {
			return true
		}
		next = line
	}
	return false
}

// callNames lists the model's own functions, without literals and without the wrappers
// that are named after what they call.
func callNames(stack []interp.Frame) (names []string) {
	var caller traces.Frame
	for _, frame := range frames(stack) {
		if strings.Contains(frame.Function, ".func") {
			continue
		}
		if strings.HasSuffix(caller.Function, frame.Function) && path.Ext(caller.File) == path.Ext(frame.File) {
			names = names[:len(names)-1]
		}
		withoutReceiver := frame.Function[strings.IndexByte(frame.Function, '.')+1:]
		names, caller = append(names, withoutReceiver), frame
	}
	return names
}
