package code

import (
	"math/bits"
	"slices"
	"sync/atomic"
)

// liveness says which registers can still matter. A register that feeds only
// dead results is dead itself, so it does not tell states apart.
type liveness struct {
	fn      *Func
	narrate bool
	// starts holds the first pc of each basic block, and entry its live registers.
	starts []int32
	entry  []registers
	// lists caches Live, at 2*pc and, for a frame that is in a call, 2*pc+1.
	lists []atomic.Pointer[[]int32]
}

// registers is a sparse set: long functions have many registers, but few are
// live at once.
type registers map[int32]uint64

func (r registers) has(reg int32) bool { return r[reg>>6]&(1<<(reg&63)) != 0 }
func (r registers) add(reg int32)      { r[reg>>6] |= 1 << (reg & 63) }

func (r registers) remove(reg int32) {
	if word := r[reg>>6] &^ (1 << (reg & 63)); word != 0 {
		r[reg>>6] = word
	} else {
		delete(r, reg>>6)
	}
}

func (r registers) include(other registers) (grew bool) {
	for i, word := range other {
		if word&^r[i] != 0 {
			r[i] |= word
			grew = true
		}
	}
	return grew
}

// Live lists, in order, the registers that are part of the state of a frame that
// stands before pc or, if inCall, inside the call made there.
func (f *Func) Live(pc int32, inCall, narrate bool) []int32 {
	mode := &f.live[Bool(narrate).N]
	l := mode.Load()
	if l == nil {
		l = analyse(f, narrate)
		mode.Store(l)
	}
	cached := &l.lists[2*int64(pc)+Bool(inCall).N]
	if list := cached.Load(); list != nil {
		return *list
	}
	list := l.list(pc, inCall)
	cached.Store(&list)
	return list
}

func analyse(f *Func, narrate bool) *liveness {
	l := &liveness{fn: f, narrate: narrate, starts: []int32{0, f.UnwindPC, f.RecoverPC}}
	l.lists = make([]atomic.Pointer[[]int32], 2*len(f.Code))
	for pc := range f.Code {
		if in := &f.Code[pc]; in.Op == OpJump || in.Op == OpIf {
			l.starts = append(l.starts, in.N, int32(pc+1))
		}
	}
	slices.Sort(l.starts)
	l.starts = append(slices.Compact(l.starts), int32(len(f.Code)))
	l.entry = make([]registers, len(l.starts))
	for i := range l.entry {
		l.entry[i] = registers{}
	}
	for grew := true; grew; {
		grew = false
		for block := len(l.starts) - 2; block >= 0; block-- {
			grew = l.entry[block].include(l.before(l.starts[block], block)) || grew
		}
	}
	return l
}

func (l *liveness) blockOf(pc int32) int {
	block, exact := slices.BinarySearch(l.starts, pc)
	if !exact {
		block--
	}
	return block
}

// before returns what is live before pc, which lies in block or just past it.
func (l *liveness) before(pc int32, block int) registers {
	live := registers{}
	live.include(l.entry[block+1])
	for at := l.starts[block+1] - 1; at >= pc; at-- {
		in := &l.fn.Code[at]
		switch in.Op {
		case OpJump, OpReturn, OpPanic, OpUnwind:
			clear(live)
		}
		if in.Op == OpJump || in.Op == OpIf {
			live.include(l.entry[l.blockOf(in.N)])
		}
		if !in.Ghost || l.narrate {
			l.transfer(in, live)
		}
	}
	return live
}

func (l *liveness) transfer(in *Instr, live registers) {
	needed := in.Op > lastPure
	for i := range in.Size {
		if !live.has(in.Dst + i) {
			continue
		}
		live.remove(in.Dst + i)
		if in.Op != OpMove {
			needed = true
		} else if in.A >= 0 {
			live.add(in.A + i)
		}
	}
	if !needed {
		return
	}
	for _, arg := range in.Args {
		if arg.Reg >= 0 && (!arg.Ghost || l.narrate) {
			for i := range arg.Size {
				live.add(arg.Reg + i)
			}
		}
	}
}

func (l *liveness) list(pc int32, inCall bool) []int32 {
	var live registers
	if in := &l.fn.Code[pc]; inCall && in.Op != OpUnwind {
		live = l.before(pc+1, l.blockOf(pc))
		for i := range in.Size {
			live.remove(in.Dst + i)
		}
	} else {
		live = l.before(pc, l.blockOf(pc))
	}
	// A panic may come at any step, and a deferred call may then recover.
	live.include(l.entry[l.blockOf(l.fn.RecoverPC)])
	live.add(RegDefers)
	live.add(RegPanic)
	if l.narrate {
		live.add(RegWaiting)
		live.add(RegDeferSite)
	}
	var list []int32
	for i, word := range live {
		for ; word != 0; word &= word - 1 {
			list = append(list, i<<6+int32(bits.TrailingZeros64(word)))
		}
	}
	slices.Sort(list)
	return list
}
