package steps

import (
	"math/bits"
	"slices"
)

// Fragment is a run of bits in a packed state that holds part of a slot's code.
type Fragment struct {
	Word         uint16
	Shift, Width uint8
}

// Layout says where each slot's code lies in a packed state, low bits first.
//
// A slot that outgrows its bits gets another fragment from the spare ones, which
// are zero in every state so far, so those states stay valid. Only when there are
// none, or while it is cheap, is everything laid out afresh.
type Layout struct {
	Slots [][]Fragment
	// Used counts the bits taken in each word.
	Used []uint8
}

const maxWords = 1 << 10

// Words is the length of a packed state.
func (l *Layout) Words() int { return len(l.Used) }

func (l *Layout) width(slot int) (width int) {
	for _, f := range l.Slots[slot] {
		width += int(f.Width)
	}
	return width
}

func (l *Layout) get(state []uint64, slot int) (code uint32) {
	at := uint8(0)
	for _, f := range l.Slots[slot] {
		code |= uint32(state[f.Word]>>f.Shift) & (1<<f.Width - 1) << at
		at += f.Width
	}
	return code
}

// set writes a code into bits that are zero.
func (l *Layout) set(state []uint64, slot int, code uint32) {
	for _, f := range l.Slots[slot] {
		state[f.Word] |= uint64(code&(1<<f.Width-1)) << f.Shift
		code >>= f.Width
	}
}

func (l *Layout) overflows(v Value) bool { return bits.Len32(v.Code) > l.width(int(v.Slot)) }

// writeMasks gives each word of a state a pair: the bits that some writes keep, and those that they set.
func (l *Layout) writeMasks(pairs []uint64, writes []Value) {
	for i := 0; i < len(pairs); i += 2 {
		pairs[i], pairs[i+1] = ^uint64(0), 0
	}
	for _, w := range writes {
		for _, f := range l.Slots[w.Slot] {
			mask := uint64(1)<<f.Width - 1
			pairs[2*int(f.Word)] &^= mask << f.Shift
			pairs[2*int(f.Word)+1] |= uint64(w.Code) & mask << f.Shift
			w.Code >>= f.Width
		}
	}
}

// spare is the number of bits that no slot has.
func (l *Layout) spare() (n int) {
	for _, used := range l.Used {
		n += 64 - int(used)
	}
	return n
}

// extend gives a slot more bits from the spare ones, if there are enough.
func (l *Layout) extend(slot, width int) bool {
	for word, used := range l.Used {
		if int(used)+width <= 64 {
			l.take(slot, word, width)
			return true
		}
	}
	for word, used := range l.Used {
		if part := min(width, 64-int(used)); part > 0 {
			l.take(slot, word, part)
			width -= part
		}
	}
	return width == 0
}

func (l *Layout) take(slot, word, width int) {
	l.Slots[slot] = append(l.Slots[slot], Fragment{Word: uint16(word), Shift: l.Used[word], Width: uint8(width)})
	l.Used[word] += uint8(width)
}

// newLayout packs slots of these widths, in order, into at least that many words.
func newLayout(widths []int, words int) *Layout {
	total := 0
	for _, width := range widths {
		total += width
	}
	l := &Layout{Slots: make([][]Fragment, len(widths)), Used: make([]uint8, max(words, (total+63)/64))}
	for slot, width := range widths {
		if width > 0 {
			l.extend(slot, width)
		}
	}
	return l
}

func (l *Layout) clone() *Layout {
	c := &Layout{Slots: slices.Clone(l.Slots), Used: slices.Clone(l.Used)}
	for i := range c.Slots {
		c.Slots[i] = slices.Clone(c.Slots[i])
	}
	return c
}

// bitsFor is the width that holds that many codes.
func bitsFor(codes int) int { return bits.Len(uint(codes - 1)) }

// recoder moves each bit from its old place to its new one. Bits that move
// between the same words by the same distance go together.
func recoder(old, fresh *Layout) Recoder {
	type route struct{ from, to, rotation int }
	type move struct {
		route
		mask uint64
	}
	var moves []move
	index := map[route]int{}
	for slot := range old.Slots {
		to := fresh.bitsOf(slot)
		// The old layout may have had bits in hand that no code has used.
		for i, from := range old.bitsOf(slot)[:min(old.width(slot), len(to))] {
			r := route{from / 64, to[i] / 64, (to[i] - from) & 63}
			if _, ok := index[r]; !ok {
				index[r], moves = len(moves), append(moves, move{route: r})
			}
			moves[index[r]].mask |= 1 << (from & 63)
		}
	}
	return func(to, from []uint64) {
		clear(to)
		for _, m := range moves {
			to[m.to] |= bits.RotateLeft64(from[m.from]&m.mask, m.rotation)
		}
	}
}

// bitsOf lists where a slot's bits are, counting through the whole state.
func (l *Layout) bitsOf(slot int) (places []int) {
	for _, f := range l.Slots[slot] {
		for i := range int(f.Width) {
			places = append(places, 64*int(f.Word)+int(f.Shift)+i)
		}
	}
	return places
}
