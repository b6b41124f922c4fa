package store

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

const wide, many = 6, 400_000

// sharing returns distinct states whose words repeat, as a model's do.
func sharing(i int) []uint64 {
	n := uint64(i)
	return []uint64{n % 701, n % 701 * 3, n / 701 % 5, n / 701 % 5 << 60, n / 3505, 0}
}

func unrelated(i int) []uint64 {
	state, random := make([]uint64, wide), rand.New(rand.NewPCG(uint64(i), 0))
	for w := range state {
		state[w] = random.Uint64() * uint64(min(i, 1))
	}
	return state
}

func newCompact(t *testing.T, words int) *Store {
	t.Helper()
	s, err := New(Config{Kind: Compact, Indexed: true, Workers: 2}, words)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Free)
	return s
}

// insertAll has two threads insert the same states at once, and checks what each is told.
func insertAll(t *testing.T, s *Store, state func(int) []uint64) {
	t.Helper()
	const size = 2000
	var batches [2]Batch
	for from := 0; from < many; from += size {
		if err := s.Grow(len(batches) * size); err != nil {
			t.Fatal(err)
		}
		var states []uint64
		for i := range size {
			states = append(states, state(from+i)...)
		}
		var threads sync.WaitGroup
		for i := range batches {
			threads.Go(func() {
				b, words := &batches[i], s.Words()
				b.States = states
				if !s.Claim(size) {
					t.Error("there is no room after Grow")
					return
				}
				s.Insert(b)
				var buffer []uint64
				for k, index := range b.Indexes {
					if got, want := s.States(int(index), int(index)+1, &buffer), states[k*words:][:words]; !slices.Equal(got, want) {
						t.Errorf("state %d is %v, want %v", index, got, want)
						return
					}
				}
			})
		}
		threads.Wait()
	}
	if s.Len() != many {
		t.Fatalf("the store holds %d states, want %d", s.Len(), many)
	}
}

func TestStatesAreFoldedOnlyWhereThatSavesMemory(t *testing.T) {
	for name, c := range map[string]struct {
		state  func(int) []uint64
		folded bool
	}{"sharing": {sharing, true}, "unrelated": {unrelated, false}} {
		t.Run(name, func(t *testing.T) {
			s := newCompact(t, wide)
			insertAll(t, s, c.state)
			insertAll(t, s, c.state)
			if folded := s.folded != nil; folded != c.folded {
				t.Errorf("folded is %t, want %t", folded, c.folded)
			}
		})
	}
}

func TestStatesComeBackWholeFromACutAtAnyBit(t *testing.T) {
	const states = 50
	var want []uint64
	for i := range states {
		want = append(want, unrelated(i)[:3]...)
	}
	for cut := 1; cut < 3*64; cut++ {
		s := newCompact(t, 3)
		err := errors.Join(offer(s, want), s.fold(3, cut, func(to, from []uint64) { copy(to, from) }), s.rebuild(), offer(s, want))
		dirty := slices.Repeat([]uint64{^uint64(0)}, len(want))
		if err != nil || s.Len() != states || !slices.Equal(s.States(0, states, &dirty), want) {
			t.Fatalf("a cut at bit %d changes the states (%v)", cut, err)
		}
	}
}

func TestACutGoesThroughAWordThatHoldsMostOfTheState(t *testing.T) {
	s := newCompact(t, 3)
	insertAll(t, s, func(i int) []uint64 { return []uint64{uint64(i%601) | uint64(i/601)<<40, 0, 0} })
	if s.folded == nil || s.folded.left.Len()+s.folded.right.Len() > many/100 {
		t.Error("the states are not folded into halves that many share")
	}
}

func TestHalvesFoldInTheirTurn(t *testing.T) {
	s := newCompact(t, 2*wide)
	state := func(i int) []uint64 { return slices.Concat(sharing(i/2), sharing(i%2)) }
	insertAll(t, s, state)
	if err := s.fold(2*wide, 64*wide, func(to, from []uint64) { copy(to, from) }); err != nil {
		t.Fatal(err)
	}
	left := s.folded.left
	if err := errors.Join(s.rebuild(), left.Grow(int(left.capacity))); err != nil || left.folded == nil {
		t.Fatalf("the left half is not folded: %v", err)
	}
	insertAll(t, s, state)
}

func TestAFoldedStoreIsRecodedSavedAndRestored(t *testing.T) {
	s := newCompact(t, wide)
	insertAll(t, s, sharing)
	recode := func(to, from []uint64) { to[0] = from[0] << 1; copy(to[1:], from) }
	recoded := func(i int) []uint64 {
		state := make([]uint64, wide+1)
		recode(state, sharing(i))
		return state
	}
	var file bytes.Buffer
	if err := errors.Join(s.Recode(wide+1, recode), s.Save(&file)); err != nil {
		t.Fatal(err)
	}
	insertAll(t, s, recoded)

	restored := newCompact(t, wide+1)
	if err := restored.Restore(many, func(to []byte) error { _, err := io.ReadFull(&file, to); return err }); err != nil {
		t.Fatal(err)
	}
	if restored.folded == nil || !slices.Equal(restored.States(0, many, new([]uint64)), s.States(0, many, new([]uint64))) {
		t.Error("the restored store is not folded, or has its states in another order")
	}
	insertAll(t, restored, recoded)
}

func TestAStoreWithoutRoomToFoldKeepsItsStates(t *testing.T) {
	s := newCompact(t, wide)
	insertAll(t, s, sharing)
	before := slices.Clone(s.States(0, many, new([]uint64)))
	s.Affords = func(int64) bool { return false }
	if err := s.Recode(wide, func(to, _ []uint64) { clear(to) }); !errors.Is(err, ErrUnaffordable) {
		t.Errorf("got %v, want %v", err, ErrUnaffordable)
	}
	if !slices.Equal(s.States(0, many, new([]uint64)), before) {
		t.Error("the states have changed")
	}
}

func TestAFastStoreFoldsWideStatesOnceItIsLarge(t *testing.T) {
	for compactAt, want := range map[int]bool{many / 4: true, 4 * many: false} {
		s, err := New(Config{Kind: Fast, CompactAt: compactAt, Workers: 2}, wide)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(s.Free)
		insertAll(t, s, sharing)
		if folded := s.folded != nil; folded != want {
			t.Errorf("with CompactAt %d, folded is %t", compactAt, folded)
		}
	}
}
