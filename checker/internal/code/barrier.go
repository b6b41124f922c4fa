package code

import (
	"go/token"
	"slices"
	"strings"
)

// Site is an instruction.
type Site struct {
	Func *Func
	PC   int32
}

// Barrier is the last statement that runs on the way to some that do not.
type Barrier struct {
	// Statement is its mark, or -1 if there is none because nothing that runs calls Uncalled.
	Statement int
	Uncalled  *Func
	// Branches is true if the way goes on by a branch of it, and not simply past it.
	Branches bool
}

// Sites lists the instructions that fit.
func (p *Program) Sites(fits func(*Instr) bool) (sites []Site) {
	for _, f := range p.Funcs[1:] {
		for pc := range f.Code {
			if fits(&f.Code[pc]) {
				sites = append(sites, Site{f, int32(pc)})
			}
		}
	}
	return sites
}

// MarkOf returns the statement that an instruction belongs to, or -1 if it is not marked.
func (s Site) MarkOf() int {
	before, seen := s.Func.Predecessors(), map[int32]bool{}
	for pc := s.PC; !seen[pc]; pc = before[pc][0] {
		seen[pc] = true
		if in := &s.Func.Code[pc]; in.Op == OpCover {
			return int(in.N)
		} else if len(before[pc]) == 0 {
			break
		}
	}
	return -1
}

// BarrierBefore walks backwards from some instructions, through their callers if need
// be, to the nearest statement that has run.
func (p *Program) BarrierBefore(targets []Site, covered []bool) Barrier {
	type way struct {
		Site
		branches bool
	}
	var queue []way
	seen, before := map[Site]bool{}, map[*Func][][]int32{}
	add := func(s Site, branches bool) {
		if !seen[s] {
			seen[s], queue = true, append(queue, way{s, branches})
		}
	}
	for _, target := range targets {
		add(target, false)
	}
	barrier := Barrier{Statement: -1}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		in := &at.Func.Code[at.PC]
		if in.Op == OpCover && covered[in.N] {
			return Barrier{Statement: int(in.N), Branches: at.branches}
		}
		if before[at.Func] == nil {
			before[at.Func] = at.Func.Predecessors()
		}
		for _, pc := range before[at.Func][at.PC] {
			add(Site{at.Func, pc}, in.Op == OpIf || at.branches && in.Op != OpCover)
		}
		if at.PC == 0 {
			barrier.Uncalled = at.Func
			for _, caller := range p.callers(at.Func) {
				add(caller, true)
			}
		}
	}
	return barrier
}

// callers lists the calls of a function, and for a literal the statement that has it.
func (p *Program) callers(f *Func) []Site {
	sites := p.Sites(func(in *Instr) bool { return in.Op == OpCall && in.Func == f })
	holder, at := Site{}, token.NoPos
	for _, mark := range p.Sites(func(in *Instr) bool { return in.Op == OpCover && in.Pos <= f.Pos }) {
		if pos := mark.Func.Code[mark.PC].Pos; pos > at && strings.HasPrefix(f.Name, mark.Func.Name+".") {
			holder, at = mark, pos
		}
	}
	if holder.Func != nil {
		return slices.Insert(sites, 0, holder)
	}
	return sites
}
