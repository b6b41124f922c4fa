// Package profile says where a search's states come from.
//
// A variable's or a process's factor is how many times fewer states there would be if
// states that differ only in it were one. That is counted for all of them in one pass:
// a state's hash is the sum of its slots' hashes, so taking one part's away gives the
// hash of the state without it (census.go). Factors overlap, and do not multiply up to
// the number of states. Where the processes stand, and what their locals hold, is read
// from a sample (sample.go). Hashes are of the slots' encodings, not of their codes,
// so a profile does not depend on the threads.
package profile

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
)

// Slot is a part of every state, and its encodings by their codes.
type Slot struct {
	Number    int
	Encodings []string
}

// Census looks at states one by one.
type Census struct {
	sys      *interp.System
	variable []bool
	slots    []Slot
	// hashes holds each slot's by code, and partOf the part that the slot is in.
	hashes [][]uint64
	partOf []int
	parts  []part
	sums   []uint64

	states int
	// sample holds the states with the smallest hashes, as their codes.
	sample  map[uint64][]uint32
	sampled smallest
}

// part is the slots that go by one name, such as slots[*].inUse.
type part struct {
	Part
	without smallest
}

// Part is a variable or a process, with those of its name in other elements of an array.
type Part struct {
	Name    string
	Process bool
	// Members is how many there are, and Values the most values that one of them has.
	Members, Values int
	Factor          float64
}

var index = regexp.MustCompile(`\[\d+\]`)

// family is a name with its indexes left open.
func family(name string) string { return index.ReplaceAllString(name, "[*]") }

// NewCensus returns one that keeps about as many hashes for each part as precision
// says, and an eighth as many states. Its counts are out by about 1/sqrt(precision).
func NewCensus(sys *interp.System, variable []bool, slots []Slot, precision int) *Census {
	c := &Census{
		sys: sys, variable: variable, slots: slots, hashes: make([][]uint64, len(slots)),
		sampled: smallest{most: precision / 8}, sample: map[uint64][]uint32{},
	}
	numbers := map[Part]int{}
	for _, slot := range slots {
		home, isAnnex := sys.HomeOf(slot.Number)
		if !isAnnex {
			home = slot.Number
		}
		name := Part{Name: "shared objects"}
		if cell := sys.CellOf(home); cell >= 0 {
			name.Name = family(sys.CellName(cell))
		} else if home != interp.HeapSlot {
			name = Part{Name: family(sys.Processes[home-interp.ProcessSlot(0)].Name), Process: true}
		}
		if _, known := numbers[name]; !known {
			numbers[name], c.parts = len(c.parts), append(c.parts, part{name, smallest{most: precision}})
		}
		p := &c.parts[numbers[name]]
		p.Values = max(p.Values, len(slot.Encodings))
		if !isAnnex {
			p.Members++
		}
		c.partOf = append(c.partOf, numbers[name])
	}
	c.sums = make([]uint64, len(c.parts))
	return c
}

// Add counts a state, given as a code for each slot.
func (c *Census) Add(codes []uint32) {
	clear(c.sums)
	var whole uint64
	for i, code := range codes {
		hash := c.hash(i, code)
		whole += hash
		c.sums[c.partOf[i]] += hash
	}
	c.states++
	for i := range c.parts {
		c.parts[i].without.add(whole - c.sums[i])
	}
	if c.sampled.add(whole) {
		c.sample[scramble(whole)] = slices.Clone(codes)
	}
	if len(c.sample) > 2*c.sampled.most {
		c.trimSample()
	}
}

func (c *Census) trimSample() {
	c.sampled.settle()
	maps.DeleteFunc(c.sample, func(hash uint64, _ []uint32) bool { return hash > c.sampled.hashes[len(c.sampled.hashes)-1] })
}

func (c *Census) hash(slot int, code uint32) uint64 {
	for len(c.hashes[slot]) <= int(code) {
		text := binary.AppendUvarint(nil, uint64(c.slots[slot].Number))
		sum := sha256.Sum256(append(text, c.slots[slot].Encodings[len(c.hashes[slot])]...))
		c.hashes[slot] = append(c.hashes[slot], binary.LittleEndian.Uint64(sum[:]))
	}
	return c.hashes[slot][code]
}

// scramble keeps sums that differ by the same amount from falling near each other.
func scramble(hash uint64) uint64 {
	hash = (hash ^ hash>>32) * 0x9E3779B97F4A7C15
	return (hash ^ hash>>29) * 0xBF58476D1CE4E5B9
}

// smallest counts distinct hashes by keeping the smallest few, after Bar-Yossef et
// al., "Counting Distinct Elements in a Data Stream" (2002). Up to most it is exact.
type smallest struct {
	most int
	// hashes is sorted, and fresh holds those that are yet to be merged into it.
	hashes, fresh []uint64
}

// add reports whether a hash may be among the smallest.
func (s *smallest) add(hash uint64) bool {
	hash = scramble(hash)
	if len(s.hashes) == s.most && hash >= s.hashes[s.most-1] {
		return false
	}
	if _, known := slices.BinarySearch(s.hashes, hash); known {
		return false
	}
	s.fresh = append(s.fresh, hash)
	if len(s.fresh) > len(s.hashes)/2 {
		s.settle()
	}
	return true
}

func (s *smallest) settle() {
	s.hashes, s.fresh = append(s.hashes, s.fresh...), s.fresh[:0]
	slices.Sort(s.hashes)
	s.hashes = slices.Compact(s.hashes)
	s.hashes = s.hashes[:min(s.most, len(s.hashes))]
}

func (s *smallest) count() float64 {
	s.settle()
	if len(s.hashes) < s.most {
		return float64(len(s.hashes))
	}
	return float64(s.most-1) / (float64(s.hashes[s.most-1]) / math.MaxUint64)
}

// Profile is what a census has found. Each list has the weightiest first.
type Profile struct {
	// States is how many were looked at.
	States int
	// Parts leaves out those that have only one value.
	Parts []Part
	// Lines has single lines, and Sections the lines of one function that do not wait.
	Lines, Sections []Stretch
	Locals          []Local
	// Steps holds each family of processes' share of the possible steps.
	Steps map[string]float64
}

// Profile sums up the states so far.
func (c *Census) Profile() *Profile {
	p := &Profile{States: c.states}
	for _, part := range c.parts {
		if part.Values > 1 && c.states > 0 {
			part.Factor = max(1, float64(c.states)/part.without.count())
			p.Parts = append(p.Parts, part.Part)
		}
	}
	slices.SortStableFunc(p.Parts, func(a, b Part) int { return cmp.Or(cmp.Compare(b.Factor, a.Factor), b.Values-a.Values) })
	c.trimSample()
	c.readSample(p)
	return p
}
