package compile

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A ghost is an instruction, parameter or captured variable whose only purpose
// is narration. The search skips ghosts, so a note adds no step and keeps no
// value alive. They are found by slicing backwards from the narration intrinsics
// through instructions that are skippable, then giving up each one that
// something real also uses.
type ghosts struct {
	instrs map[ssa.Instruction]bool
	inputs map[ssa.Value]bool
}

type ghostFinder struct {
	found map[*ssa.Function]*ghosts
	pure  map[*ssa.Function]bool
	held  map[ssa.Value]*ssa.Function
	// textActs is true if turning a value into text may write or assert.
	textActs bool
}

func newGhostFinder(textActs bool) *ghostFinder {
	return &ghostFinder{textActs: textActs, found: map[*ssa.Function]*ghosts{}, pure: map[*ssa.Function]bool{}, held: map[ssa.Value]*ssa.Function{}}
}

// of analyses fn. The inputs of a recursive function count as real: callers that
// ask while it is being analysed must get the answer that will stand.
func (f *ghostFinder) of(fn *ssa.Function) *ghosts {
	if g, ok := f.found[fn]; ok {
		return g
	}
	g := &ghosts{instrs: map[ssa.Instruction]bool{}, inputs: map[ssa.Value]bool{}}
	f.found[fn] = g
	s := &slicer{ghostFinder: f, ghosts: g, stores: map[ssa.Value][]*ssa.Store{}, told: narrationArguments(fn)}
	s.grow(fn)
	s.prune()
	for _, param := range fn.Params {
		g.inputs[param] = s.onlyNarrated(param)
	}
	for _, captured := range fn.FreeVars {
		g.inputs[captured] = s.onlyNarrated(captured)
	}
	return g
}

func (f *ghostFinder) ghostArgument(call *ssa.CallCommon, i int) bool {
	callee := call.StaticCallee()
	return callee != nil && i < len(callee.Params) && f.of(callee).inputs[callee.Params[i]]
}

// ghostBinding is limited to closures that cannot be stored in shared state,
// where an extra binding would make more objects shared in a trace than in the search.
func (f *ghostFinder) ghostBinding(closure *ssa.MakeClosure, i int) bool {
	fn := closure.Fn.(*ssa.Function)
	return f.of(fn).inputs[fn.FreeVars[i]] && onlyCalled(closure, map[ssa.Value]bool{})
}

type slicer struct {
	*ghostFinder
	*ghosts
	// stores holds the stores into each local allocation.
	stores map[ssa.Value][]*ssa.Store
	// shortcuts holds the && and || expressions in the slice, by their phi.
	shortcuts []*ssa.Phi
	// told reports whether a position is among the arguments of a narration call.
	told func(token.Pos) bool
}

func isNarration(instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	return ok && intrinsicOf(call.Common()).Narrates()
}

func (s *slicer) grow(fn *ssa.Function) {
	var all []ssa.Instruction
	for _, block := range fn.Blocks {
		all = append(all, block.Instrs...)
	}
	for _, instr := range all {
		if store, ok := instr.(*ssa.Store); ok {
			s.stores[base(store.Addr)] = append(s.stores[base(store.Addr)], store)
		}
	}
	for _, instr := range all {
		if isNarration(instr) {
			s.add(instr)
			continue
		}
		for _, operand := range instr.Operands(nil) {
			if *operand != nil && s.ghostUse(instr, *operand) {
				s.addValue(*operand)
			}
		}
	}
}

func (s *slicer) add(instr ssa.Instruction) {
	if s.instrs[instr] {
		return
	}
	s.instrs[instr] = true
	for _, operand := range instr.Operands(nil) {
		s.addValue(*operand)
	}
	switch instr := instr.(type) {
	case *ssa.Alloc:
		for _, store := range s.stores[instr] {
			s.add(store)
		}
	case *ssa.Phi:
		if instr.Comment == "&&" || instr.Comment == "||" {
			s.shortcuts = append(s.shortcuts, instr)
			for _, inner := range shortcutInstrs(instr) {
				if _, ok := inner.(*ssa.If); ok {
					s.add(inner)
				}
			}
		}
	}
}

func (s *slicer) addValue(v ssa.Value) {
	if instr, ok := v.(ssa.Instruction); ok && s.skippable(instr) {
		s.add(instr)
	}
}

func (s *slicer) prune() {
	for changed := true; changed; {
		before := len(s.instrs)
		for instr := range s.instrs {
			switch instr := instr.(type) {
			case *ssa.Store:
				if !s.instrs[base(instr.Addr).(*ssa.Alloc)] {
					delete(s.instrs, instr)
				}
			case ssa.Value:
				if self := instr.(ssa.Instruction); !isNarration(self) && !s.onlyNarrated(instr) || s.readsRealVariable(self) {
					delete(s.instrs, self)
				}
			}
		}
		for _, phi := range s.shortcuts {
			s.pruneShortcut(phi)
		}
		changed = len(s.instrs) < before
	}
}

// readsRealVariable finds a read, outside a note, of a local variable that real code
// uses too. That variable may have become shared, which makes the read a step.
func (s *slicer) readsRealVariable(instr ssa.Instruction) bool {
	read, ok := instr.(*ssa.UnOp)
	return ok && read.Op == token.MUL && !s.told(positionOf(read)) && !s.instrs[base(read.X).(*ssa.Alloc)]
}

// pruneShortcut keeps an expression's branches real unless all of it is ghost.
func (s *slicer) pruneShortcut(phi *ssa.Phi) {
	inner := shortcutInstrs(phi)
	if slices.ContainsFunc(inner, func(instr ssa.Instruction) bool { return !s.instrs[instr] }) {
		for _, instr := range inner {
			if _, ok := instr.(*ssa.If); ok {
				delete(s.instrs, instr)
			}
		}
	}
}

// shortcutInstrs lists what an && or || decides: its branches, what they guard,
// and the phis where they join.
func shortcutInstrs(phi *ssa.Phi) []ssa.Instruction {
	join, head := phi.Block(), phi.Block().Idom()
	list := []ssa.Instruction{head.Instrs[len(head.Instrs)-1]}
	for _, instr := range join.Instrs {
		if _, ok := instr.(*ssa.Phi); ok {
			list = append(list, instr)
		}
	}
	seen := map[*ssa.BasicBlock]bool{join: true, head: true}
	for queue := slices.Clone(head.Succs); len(queue) > 0; queue = queue[1:] {
		if block := queue[0]; !seen[block] {
			seen[block] = true
			queue = append(queue, block.Succs...)
			for _, instr := range block.Instrs {
				if _, jump := instr.(*ssa.Jump); !jump {
					list = append(list, instr)
				}
			}
		}
	}
	return list
}

func (s *slicer) onlyNarrated(v ssa.Value) bool {
	users := *v.Referrers()
	return len(users) > 0 && !slices.ContainsFunc(users, func(user ssa.Instruction) bool {
		return !s.instrs[user] && !s.ghostUse(user, v)
	})
}

// ghostUse reports whether a real instruction only hands v on to ghost inputs.
func (s *slicer) ghostUse(user ssa.Instruction, v ssa.Value) bool {
	switch user := user.(type) {
	case ssa.CallInstruction:
		call := user.Common()
		for i, arg := range call.Args {
			if arg == v && !s.ghostArgument(call, i) {
				return false
			}
		}
		return call.Value != v && slices.Contains(call.Args, v)
	case *ssa.MakeClosure:
		for i, binding := range user.Bindings {
			if binding == v && !s.ghostBinding(user, i) {
				return false
			}
		}
		return user.Fn != v
	}
	return false
}

// base returns the variable or pointer that an address is a part of.
func base(address ssa.Value) ssa.Value {
	for {
		switch a := address.(type) {
		case *ssa.FieldAddr:
			address = a.X
		case *ssa.IndexAddr:
			address = a.X
		default:
			return address
		}
	}
}
