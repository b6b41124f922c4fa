package steps

import (
	"encoding/binary"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// Value is a slot, numbered as in the table, and a code.
type Value struct {
	Slot int32
	Code uint32
}

// Outcome is a branch of a step.
type Outcome struct {
	Status vocab.Status
	Flags  vocab.Flags
	Writes []Value
	// Rare is nil for nearly every step.
	Rare *Rare
}

// Rare is what the search has to look at, rather than just follow.
type Rare struct {
	Violates []int
	Counts   []string
	// Written lists the cells that were taken for constant. There is no successor.
	Written []int
	Endless error
	Trap    *interp.Trap
}

// Leads reports whether the outcome has a successor.
func (o *Outcome) Leads() bool {
	return o.Status == vocab.Moved && (o.Rare == nil || len(o.Rare.Written) == 0)
}

// Fails reports whether the outcome violates "assertions".
func (o *Outcome) Fails() bool { return o.Status == vocab.Failed && o.Rare.Trap == nil }

// leaf is what a piece of a step or of a condition does, given the values it reads.
// There may be millions, so it keeps its outcomes as text.
type leaf struct {
	// text has the process, and then each outcome's status, flags, number in rare from 1, and writes.
	text string
	rare *[]*Rare
	// pause is set if the leaf only ends a piece.
	pause *pause
	// entry is the leaf's in the flat array of that generation.
	entry      uint64
	generation uint32
	summary    Summary
}

// draft is a leaf's outcomes, in buffers that are used again.
type draft struct {
	outcomes []Outcome
	writes   []Value
	text     []byte
	summary  Summary
}

// translate turns the interpreter's outcomes into codes.
func (t *Table) translate(d *draft, process int, outcomes []interp.Outcome) {
	d.empty()
	if interp.Awaits(outcomes) {
		d.summary |= Awaits
	}
	for i := range outcomes {
		from, first := &outcomes[i], len(d.writes)
		written := from.Unmarked
		for _, w := range from.Writes {
			if slot := t.dense[w.Slot]; slot != absent {
				d.writes = append(d.writes, Value{slot, t.intern(slot, w)})
			} else if cell := t.sys.CellOf(w.Slot); cell >= 0 {
				written = append(written, cell)
			}
		}
		to := Outcome{Status: from.Status, Flags: from.Flags, Writes: d.writes[first:]}
		if notable := notableBits(from, written); notable != 0 || len(from.Counts) > 0 {
			to.Rare = &Rare{Violates: from.Violates, Counts: from.Counts, Written: written, Endless: from.Endless, Trap: from.Trap}
			d.summary |= notable
		}
		if from.Ordinary() {
			d.summary |= Ordinary
		}
		d.outcomes = append(d.outcomes, to)
		t.Moved[process] = t.Moved[process] || from.Possible()
	}
}

func notableBits(o *interp.Outcome, written []int) (bits Summary) {
	if o.Status == vocab.Failed {
		bits |= Fails
	}
	if len(written) > 0 || o.Endless != nil || o.Trap != nil {
		bits |= Surprises
	}
	for _, property := range o.Violates {
		bits |= MayViolate(property)
	}
	return bits
}

// leafFor returns the one leaf that has a draft's outcomes.
func (k *known) leafFor(process int, d *draft) *leaf {
	var rare []*Rare
	d.text = append(d.text[:0], byte(process))
	for _, o := range d.outcomes {
		number := 0
		if o.Rare != nil {
			rare = append(rare, o.Rare)
			number = len(rare)
		}
		d.text = binary.AppendUvarint(append(d.text, byte(o.Status), byte(o.Flags)), uint64(number))
		d.text = binary.AppendUvarint(d.text, uint64(len(o.Writes)))
		for _, w := range o.Writes {
			d.text = binary.AppendUvarint(binary.AppendUvarint(d.text, uint64(w.Slot)), uint64(w.Code))
		}
	}
	if same := k.leaves[string(d.text)]; same != nil {
		return same
	}
	fresh := &leaf{text: string(d.text), summary: d.summary}
	k.size += leafBytes + len(d.text) + rareBytes*len(rare)
	if rare == nil {
		k.leaves[fresh.text] = fresh
	} else {
		fresh.rare = new(slices.Clip(rare))
	}
	return fresh
}

// spell adds a leaf's outcomes to a draft.
func (l *leaf) spell(d *draft) {
	d.text = append(d.text[:0], l.text...)
	text := d.text[min(1, len(d.text)):]
	number := func() uint64 {
		n, size := binary.Uvarint(text)
		text = text[size:]
		return n
	}
	for len(text) > 0 {
		o, first := Outcome{Status: vocab.Status(text[0]), Flags: vocab.Flags(text[1])}, len(d.writes)
		text = text[2:]
		if rare := number(); rare > 0 {
			o.Rare = (*l.rare)[rare-1]
		}
		for range number() {
			d.writes = append(d.writes, Value{int32(number()), uint32(number())})
		}
		o.Writes = d.writes[first:]
		d.outcomes = append(d.outcomes, o)
	}
}

func (d *draft) empty() { d.outcomes, d.writes, d.summary = d.outcomes[:0], d.writes[:0], 0 }
