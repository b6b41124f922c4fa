package store

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

func newInFile(t *testing.T, config Config, words int) *Store {
	t.Helper()
	s, err := New(config, words)
	t.Cleanup(s.Free)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func offer(s *Store, states []uint64) error {
	n := len(states) / s.Words()
	if err := s.Grow(n); err != nil {
		return err
	}
	if !s.Claim(n) {
		return errors.New("there is no room after Grow")
	}
	s.Insert(&Batch{States: states})
	return nil
}

// offerSome inserts numbered states, of which many are there already, and notes them in seen.
func offerSome(t *testing.T, s *Store, random *rand.Rand, below int, seen map[uint64]bool) {
	t.Helper()
	for range 20 {
		var states []uint64
		for range below / 20 {
			n := uint64(random.IntN(below))
			seen[n] = true
			states = append(append(states, make([]uint64, s.Words()-1)...), n)
		}
		if err := offer(s, states); err != nil {
			t.Fatal(err)
		}
	}
}

func holdsExactly(t *testing.T, s *Store, seen map[uint64]bool) {
	t.Helper()
	if err := s.Settle(); err != nil {
		t.Fatal(err)
	}
	held := map[uint64]bool{}
	for state := range slices.Chunk(s.States(0, s.Len(), new([]uint64)), s.Words()) {
		if n := state[len(state)-1]; seen[n] {
			held[n] = true
		}
	}
	if s.Len() != len(seen) || len(held) != len(seen) {
		t.Fatalf("the store has %d states, with %d of the %d inserted", s.Len(), len(held), len(seen))
	}
}

func TestTheDiskStoreIsExact(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		states, hashBits int
		memory           int64
	}{{60_000, 0, 1 << 30}, {60_000, 0, 1 << 20}, {1000, 4, 1}} {
		config := Config{Kind: Disk, Workers: 3, Memory: c.memory, HashBits: c.hashBits}
		s, random, seen := newInFile(t, config, 1), rand.New(rand.NewPCG(1, 2)), map[uint64]bool{}
		offerSome(t, s, random, c.states, seen)
		if err := s.Recode(3, func(to, from []uint64) { copy(to, []uint64{0, 0, from[0]}) }); err != nil {
			t.Fatal(err)
		}
		offerSome(t, s, random, c.states, seen)
		holdsExactly(t, s, seen)

		var saved bytes.Buffer
		restored := newInFile(t, config, 3)
		read := func(to []byte) error { _, err := io.ReadFull(&saved, to); return err }
		if err := errors.Join(s.Save(&saved), restored.Restore(s.Len(), read)); err != nil {
			t.Fatal(err)
		}
		offerSome(t, restored, random, 2*c.states, seen)
		holdsExactly(t, restored, seen)
	}
}

func TestTheDiskStoreFillsItsMemoryAndThenStops(t *testing.T) {
	t.Parallel()
	const tableBytes = 400_000
	s := newInFile(t, Config{Kind: Disk}, 1)
	s.Affords = func(more int64) bool { return 4*int64(s.slots)+more <= tableBytes }
	var err error
	for n := uint64(0); err == nil && n < tableBytes; {
		states := make([]uint64, 500)
		for i := range states {
			states[i], n = n, n+1
		}
		err = offer(s, states)
	}
	if perState := float64(tableBytes) / float64(s.Len()); !errors.Is(err, ErrUnaffordable) || perState > 4.6 {
		t.Errorf("it stopped at %.2f bytes a state, with %v", perState, err)
	}
}

func TestAFailingFileIsReported(t *testing.T) {
	t.Parallel()
	for _, kind := range []Kind{Disk, Fingerprint} {
		s, seen := newInFile(t, Config{Kind: kind, Memory: 1 << 30}, 1), map[uint64]bool{0: true}
		if err := s.AddFirst(); err != nil {
			t.Fatal(err)
		}
		offerSome(t, s, rand.New(rand.NewPCG(1, 2)), 100, seen)
		holdsExactly(t, s, seen)
		good := s.file.file
		unwritable, err := os.Open(os.DevNull)
		if err != nil {
			t.Fatal(err)
		}
		s.file.file = unwritable
		if _, ok := errors.AsType[*FileError](errors.Join(offer(s, []uint64{1000}), s.Settle())); !ok {
			t.Errorf("kind %d: a state was lost in silence", kind)
		}
		if _, ok := errors.AsType[*FileError](s.Save(io.Discard)); !ok {
			t.Errorf("kind %d: states that cannot be read were saved", kind)
		}
		s.file.file = good
		holdsExactly(t, s, seen)
		_ = unwritable.Close()
	}
}
