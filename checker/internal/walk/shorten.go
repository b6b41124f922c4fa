package walk

import (
	"slices"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// shorteningSteps bounds the work of Shorten, the same way on every machine.
const shorteningSteps = 60_000

type shortener struct {
	first    *Run
	property int
	budget   int
}

// Shorten returns a run that breaks the same safety property in no more steps,
// by leaving out whatever can be left out. first is not changed.
func Shorten(first *Run, c Counterexample) Counterexample {
	s := &shortener{first: first.Remembering(), property: c.Property, budget: shorteningSteps + 40*len(c.Moves)}
	best := s.withoutLoops(c.Moves)
	for improved := true; improved && s.budget > 0; {
		improved = false
		for size := 1 << 12; size > 0; size /= 2 {
			for p := range first.next {
				for end := len(best); s.budget > 0; {
					candidate, from := without(best, p, end, size)
					if candidate == nil {
						break
					}
					if shorter, ok := s.replay(candidate); ok && len(shorter) < len(best) {
						best, improved = s.withoutLoops(shorter), true
					}
					end = min(from, len(best))
				}
			}
		}
	}
	c.Moves = best
	return c
}

// without drops a process's last size moves before end. It returns nil if fewer
// than half that many are there, and otherwise where the first of them was.
func without(moves []interp.Move, process, end, size int) (rest []interp.Move, from int) {
	dropped := 0
	for from = end; from > 0 && dropped < size; from-- {
		if moves[from-1].Process == process {
			dropped++
		}
	}
	if 2*dropped <= size {
		return nil, 0
	}
	middle := slices.DeleteFunc(slices.Clone(moves[from:end]), func(m interp.Move) bool { return m.Process == process })
	return append(append(append([]interp.Move{}, moves[:from]...), middle...), moves[end:]...), from
}

// replay takes those of the moves that are possible, up to the first violation.
func (s *shortener) replay(moves []interp.Move) (taken []interp.Move, ok bool) {
	r := s.first.Clone()
	s.budget -= len(moves) + 1
	for _, move := range moves {
		if r.Err != nil {
			s.budget = 0
			return nil, false
		}
		if r.Breaks(s.property) {
			return taken, true
		}
		outcome := r.Take(move)
		if outcome == nil {
			continue
		}
		taken = append(taken, move)
		if r.StepBreaks(s.property, outcome) {
			return taken, true
		}
		if outcome.Status == vocab.Failed {
			return nil, false
		}
	}
	return taken, r.Breaks(s.property)
}

// withoutLoops cuts out every stretch that comes back to the state it left.
func (s *shortener) withoutLoops(moves []interp.Move) (direct []interp.Move) {
	r, lastAt := s.first.Clone(), map[string]int{}
	keys := make([]string, len(moves))
	for i, move := range moves {
		if r.Err != nil {
			return moves
		}
		keys[i] = r.State.Key()
		lastAt[keys[i]] = i
		r.Take(move)
	}
	for i := 0; i < len(moves); i++ {
		i = lastAt[keys[i]]
		direct = append(direct, moves[i])
	}
	return direct
}

// Footprint is the slots that a step reads and writes.
type Footprint struct {
	Reads, Writes []int
}

// Footprints replays moves, which must be possible, and returns what each touches.
func Footprints(r *Run, moves []interp.Move) []Footprint {
	prints := make([]Footprint, len(moves))
	for i, move := range moves {
		prints[i].Reads = r.Reads(move.Process)
		if outcome := r.Take(move); outcome != nil {
			for _, w := range outcome.Writes {
				prints[i].Writes = append(prints[i].Writes, w.Slot)
			}
		}
	}
	return prints
}

// Untangle reorders independent moves so that each process runs for as long as it
// can. The last move stays last, and the run ends in the same state.
func Untangle(first *Run, moves []interp.Move) []interp.Move {
	const longest = 2000
	if len(moves) < 3 || len(moves) > longest {
		return moves
	}
	prints, n := Footprints(first.Clone(), moves), len(moves)-1
	overlap := func(a, b []int) bool {
		return slices.ContainsFunc(a, func(slot int) bool { return slices.Contains(b, slot) })
	}
	waits, frees := make([]int, n), make([][]int, n)
	for j, later := range prints[:n] {
		for i, earlier := range prints[:j] {
			if overlap(earlier.Writes, later.Reads) || overlap(earlier.Writes, later.Writes) || overlap(earlier.Reads, later.Writes) {
				waits[j], frees[i] = waits[j]+1, append(frees[i], j)
			}
		}
	}
	var ordered []interp.Move
	for len(ordered) < n {
		next := slices.Index(waits, 0)
		for j := next; j < n && len(ordered) > 0; j++ {
			if waits[j] == 0 && moves[j].Process == ordered[len(ordered)-1].Process {
				next = j
				break
			}
		}
		ordered, waits[next] = append(ordered, moves[next]), -1
		for _, j := range frees[next] {
			waits[j]--
		}
	}
	return append(ordered, moves[n])
}
