package code

import (
	"go/token"
	"slices"

	"github.com/mc/mc/checker/internal/fault"
)

// Local is a source name for the registers that hold a value.
type Local struct {
	Name string
	Type *Type
	// Loaded marks an expression that was read from memory, such as w.state, and
	// Address a register that points at the variable.
	Loaded, Address bool
}

// Successors lists the instructions that can follow the one at pc, panics aside.
func (f *Func) Successors(pc int32) []int32 {
	switch in := &f.Code[pc]; in.Op {
	case OpJump:
		return []int32{in.N}
	case OpIf:
		return []int32{pc + 1, in.N}
	case OpReturn, OpPanic, OpUnwind:
		return nil
	}
	return []int32{pc + 1}
}

// Predecessors is Successors turned round, for every instruction.
func (f *Func) Predecessors() [][]int32 {
	before := make([][]int32, len(f.Code))
	for pc := range int32(len(f.Code)) {
		for _, next := range f.Successors(pc) {
			before[next] = append(before[next], pc)
		}
	}
	return before
}

// Rejoins returns, for each instruction, the first later one that every way from it
// passes, or len(f.Code) if they only meet on returning. What a branch decides ends
// there. Ways that panic do not count, and a loop without an exit is left at its head.
//
// These are the immediate postdominators, found as in Cooper, Harvey and Kennedy,
// "A Simple, Fast Dominance Algorithm" (2001).
func (f *Func) Rejoins() []int32 {
	exit := int32(len(f.Code))
	order, leaves := f.orderFromExit()
	number := make([]int, exit+1)
	for i, pc := range order {
		number[pc] = i
	}
	number[exit] = len(order)
	const unknown = -1
	rejoins := slices.Repeat([]int32{unknown}, int(exit)+1)
	rejoins[exit] = exit
	meet := func(a, b int32) int32 {
		for a != unknown && a != b {
			if number[a] < number[b] {
				a = rejoins[a]
			} else {
				b = rejoins[b]
			}
		}
		return b
	}
	for changed := true; changed; {
		changed = false
		for _, pc := range slices.Backward(order) {
			best := int32(unknown)
			if leaves[pc] {
				best = exit
			}
			for _, next := range f.Successors(pc) {
				if rejoins[next] != unknown {
					best = meet(best, next)
				}
			}
			changed = changed || best != rejoins[pc]
			rejoins[pc] = best
		}
	}
	for pc, at := range rejoins {
		if at == unknown {
			rejoins[pc] = exit
		}
	}
	return rejoins[:exit]
}

// orderFromExit walks backwards from the instructions that leave the function, which
// it marks, and lists those it meets in postorder.
func (f *Func) orderFromExit() (order []int32, leaves []bool) {
	before, seen := f.Predecessors(), make([]bool, len(f.Code))
	leaves = make([]bool, len(f.Code))
	var visit func(pc int32)
	visit = func(pc int32) {
		if seen[pc] {
			return
		}
		seen[pc] = true
		for _, earlier := range before[pc] {
			visit(earlier)
		}
		order = append(order, pc)
	}
	for pc := range f.Code {
		if f.Code[pc].Op == OpReturn {
			leaves[pc] = true
			visit(int32(pc))
		}
	}
	for _, head := range f.loopHeads() {
		if !seen[head] {
			leaves[head] = true
			visit(head)
		}
	}
	return order, leaves
}

// loopHeads lists where loops begin, outer ones first.
func (f *Func) loopHeads() []int32 {
	seen, open, isHead := make([]bool, len(f.Code)), make([]bool, len(f.Code)), make([]bool, len(f.Code))
	var met []int32
	var visit func(pc int32)
	visit = func(pc int32) {
		if seen[pc] {
			isHead[pc] = isHead[pc] || open[pc]
			return
		}
		seen[pc], open[pc], met = true, true, append(met, pc)
		for _, next := range f.Successors(pc) {
			visit(next)
		}
		open[pc] = false
	}
	visit(0)
	return slices.DeleteFunc(met, func(pc int32) bool { return !isHead[pc] })
}

// HasTranslation reports whether some of the program was written in another language.
func (p *Program) HasTranslation() (found bool) {
	p.Fset.Iterate(func(file *token.File) bool {
		found = file.Name() == fault.TranslationFile
		return !found
	})
	return found
}
