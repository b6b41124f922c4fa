// Package follow searches for a run whose model.Log lines a watcher accepts.
//
// It explores pairs of a model's state and a watcher's position, best first: the
// pair that has got furthest through what the watcher expects, and among those the
// one reached with the fewest surprises. What lies beyond a violation is put off
// until all else has been tried, so a run that violates a property is returned only
// if every run that fits does.
package follow

import (
	"container/heap"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
)

// Watcher is checker.Watcher.
type Watcher interface {
	Wrote(at, process int, lines []string) []int
	Holds(at, process int) bool
	Rested(at int) int
	Progress(at int) (n int, done bool)
}

// Config is what to search.
type Config struct {
	Sys     *interp.System
	Watcher Watcher
	// Properties are those that count.
	Properties []int
	MaxStates  int
}

// Step is a move, with the watcher's positions round it.
type Step struct {
	interp.Move
	Before, After int
}

// Violation is a property that a run breaks, after its first Steps steps.
type Violation struct{ Property, Steps int }

// Result is what the search found. If it has neither Fits nor Stopped, no run fits.
type Result struct {
	Fits       bool
	Stopped    string
	Steps      []Step
	Violations []Violation
	// Variable marks the cells whose reads were steps.
	Variable []bool
}

// What a step adds to the cost of a run.
const (
	switchCost   = 1 // leaves a process that could go on
	holdCost     = 1 // has its line wait
	optionalCost = 2
	timerCost    = 4
)

type node struct {
	// key is the state, and then the position.
	key      string
	parent   *node
	step     Step
	rested   bool // it is its parent, come to rest
	failed   bool
	wrote    bool
	violates []int
	// tainted is true from a violation on.
	tainted bool

	progress, cost, serial int
}

type queue []*node

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(n any)   { *q = append(*q, n.(*node)) }

func (q *queue) Pop() any {
	n := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return n
}

func (q queue) Less(i, j int) bool {
	switch a, b := q[i], q[j]; {
	case a.tainted != b.tainted:
		return b.tainted
	case a.progress != b.progress:
		return a.progress > b.progress
	case a.cost != b.cost:
		return a.cost < b.cost
	default:
		return a.serial > b.serial
	}
}

type follower struct {
	Config
	memo *memo
	// best holds the lowest rank with which each key was queued, or expanded.
	best   map[string]int
	queue  queue
	serial int

	// A state here has a further code for each process: 1 once it has moved, if it
	// has lines from before its first step.
	state, next state
	branches    [][]branch
	key         []byte
}

const (
	expanded    = -1
	taintedRank = 1 << 30
)

// Run searches until a run fits, none can, or a limit is reached.
func Run(ctx context.Context, config Config) (*Result, error) {
	variable := make([]bool, config.Sys.Cells())
	walk.Discover(ctx, config.Sys, variable)
	for {
		m, err := newMemo(config.Sys, variable)
		if err != nil {
			return nil, err
		}
		processes := len(config.Sys.Processes)
		f := &follower{
			Config: config, memo: m, best: map[string]int{}, branches: make([][]branch, processes),
			state: make(state, len(m.values)+processes), next: make(state, len(m.values)+processes),
		}
		if result, err := f.search(ctx); !errors.Is(err, errNewVariable) {
			return result, err
		}
		m.discoverFrom(f.state)
	}
}

func (f *follower) search(ctx context.Context) (*Result, error) {
	f.push(&node{step: Step{Move: interp.Move{Process: -1}}}, f.state)
	for states := 0; len(f.queue) > 0; {
		n := heap.Pop(&f.queue).(*node)
		if f.best[n.key] == expanded && !n.failed {
			continue
		}
		states++
		if ctx.Err() != nil {
			return &Result{Stopped: search.Interruption(ctx).Error()}, nil //nolint:nilerr // a limit is a result
		} else if f.MaxStates > 0 && states > f.MaxStates {
			return &Result{Stopped: fmt.Sprintf("the limit of %d states was reached", f.MaxStates)}, nil
		}
		fits, err := f.visit(n)
		if err != nil {
			return nil, err
		}
		if fits {
			return f.result(n), nil
		}
	}
	return &Result{}, nil
}

func (f *follower) push(n *node, s state) {
	f.key = binary.AppendUvarint(s.appendKey(f.key[:0]), uint64(n.step.After))
	rank := n.cost
	if n.tainted {
		rank += taintedRank
	}
	if best, ok := f.best[string(f.key)]; ok && best <= rank && !n.failed {
		return
	}
	f.serial++
	n.key, n.serial = string(f.key), f.serial
	n.progress, _ = f.Watcher.Progress(n.step.After)
	if !n.failed {
		f.best[n.key] = rank
	}
	heap.Push(&f.queue, n)
}

func (f *follower) visit(n *node) (fits bool, err error) {
	at := n.step.After
	_, done := f.Watcher.Progress(at)
	if n.failed {
		return done, nil
	}
	f.state.load(n.key)
	atRest := true
	for p := range f.branches {
		if f.branches[p], err = f.memo.step(f.state, p); err != nil {
			return false, err
		}
		atRest = atRest && !f.runnable(p)
	}
	broken, err := f.broken(atRest)
	if err != nil {
		return false, err
	}
	n.violates = append(n.violates, broken...)
	if len(broken) > 0 && !n.tainted {
		n.tainted = true
		heap.Push(&f.queue, n)
		return false, nil
	}
	f.best[n.key] = expanded
	if done {
		return true, nil
	}
	f.expand(n)
	if atRest {
		if after := f.Watcher.Rested(at); after != at {
			f.push(&node{parent: n, rested: true, step: Step{Move: interp.Move{Process: -1}, After: after}, cost: n.cost, tainted: n.tainted}, f.state)
		}
	}
	return false, nil
}

func (f *follower) runnable(process int) bool {
	return slices.ContainsFunc(f.branches[process], func(b branch) bool { return b.Ordinary() })
}

// broken lists the properties that the state violates. A finite run says nothing of liveness.
func (f *follower) broken(atRest bool) (properties []int, err error) {
	for _, property := range f.Properties {
		holds := true
		switch kind := f.Sys.Properties[property].Kind; {
		case kind == vocab.Always, kind == vocab.AtRest && atRest:
			if holds, err = f.memo.holds(f.state, property); err != nil {
				return nil, err
			}
		case kind == vocab.Deadlock && atRest:
			holds = !slices.ContainsFunc(slices.Concat(f.branches...), func(b branch) bool { return b.Status == vocab.Blocked })
		}
		if !holds {
			properties = append(properties, property)
		}
	}
	return properties, nil
}

// expand queues the successors backwards: of equals, the last queued is tried first.
func (f *follower) expand(n *node) {
	at, last := n.step.After, n.step.Process
	interrupts := last >= 0 && !n.wrote && f.runnable(last) && !f.Watcher.Holds(at, last)
	for p, branches := range slices.Backward(f.branches) {
		if f.Watcher.Holds(at, p) {
			continue
		}
		for i, b := range slices.Backward(branches) {
			if !b.Possible() {
				continue
			}
			successor := node{parent: n, step: Step{Move: interp.Move{Process: p, Branch: i}, Before: at}, cost: n.cost + costOf(b.Flags)}
			if interrupts && p != last {
				successor.cost += switchCost
			}
			f.take(successor, &b)
		}
	}
}

func costOf(flags vocab.Flags) (cost int) {
	if flags&vocab.Optional != 0 {
		cost += optionalCost
	}
	if flags&vocab.Timer != 0 {
		cost += timerCost
	}
	return cost
}

// take queues a step once for each position to which its lines may lead.
func (f *follower) take(n node, b *branch) {
	copy(f.next, f.state)
	for _, c := range b.changes {
		f.next[c.index] = c.code
	}
	process, lines := n.step.Process, b.lines
	if prologue, moved := f.memo.starts[process].Story.Logs, &f.next[len(f.memo.values)+process]; len(prologue) > 0 && *moved == 0 {
		lines, *moved = slices.Concat(prologue, lines), 1
	}
	n.failed, n.wrote = b.Status == vocab.Failed, len(lines) > 0
	for _, property := range f.Properties {
		if slices.Contains(b.Violates, property) || n.failed && f.Sys.Properties[property].Kind == vocab.Assertions {
			n.violates = append(n.violates, property)
		}
	}
	n.violates, n.tainted = slices.Clip(n.violates), n.parent.tainted || len(n.violates) > 0
	positions := []int{n.step.Before}
	if n.wrote {
		positions = f.Watcher.Wrote(n.step.Before, process, lines)
	}
	for _, after := range slices.Backward(positions) {
		successor := n
		successor.step.After = after
		if f.Watcher.Holds(after, process) {
			successor.cost += holdCost
		}
		f.push(&successor, f.next)
	}
}

func (f *follower) result(last *node) *Result {
	var path []*node
	for n := last; n != nil; n = n.parent {
		path = append(path, n)
	}
	r := &Result{Fits: true, Variable: f.memo.variable}
	for _, n := range slices.Backward(path) {
		if n.parent != nil && !n.rested {
			r.Steps = append(r.Steps, n.step)
		}
		for _, property := range n.violates {
			if !slices.ContainsFunc(r.Violations, func(v Violation) bool { return v.Property == property }) {
				r.Violations = append(r.Violations, Violation{property, len(r.Steps)})
			}
		}
	}
	return r
}
