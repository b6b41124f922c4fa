package store

import (
	"errors"
	"io"
	"unsafe"
)

// Recode rewrites every state to a new number of words. recode is called concurrently.
func (s *Store) Recode(words int, recode func(to, from []uint64)) error {
	if s.file != nil {
		return s.recodeInFile(words, recode)
	}
	s.DropTable()
	if s.folded != nil {
		if err := s.fold(words, s.folded.cut, recode); err != nil {
			return err
		}
		return s.rebuild()
	}
	old := s.words
	if words == old {
		s.share(s.Len(), pieceRows, func(_ *Batch, from, to int) {
			scratch := make([]uint64, words)
			for i := from; i < to; i++ {
				copy(scratch, s.rows(i, i+1))
				recode(s.rows(i, i+1), scratch)
			}
		})
		return s.rebuild()
	}
	if s.Affords != nil && !s.Affords(int64(8*s.Len()*(words-old))) {
		return ErrUnaffordable
	}
	// Spreading the rows out from the end needs no second array.
	if err := s.states.Grow(int(s.capacity) * words); err != nil {
		return err
	}
	scratch := make([]uint64, old)
	for i := s.Len() - 1; i >= 0; i-- {
		copy(scratch, s.rows(i, i+1))
		recode(s.states.Items[i*words:(i+1)*words], scratch)
	}
	s.words = words
	return s.rebuild()
}

func (s *Store) recodeInFile(words int, recode func(to, from []uint64)) error {
	if err := s.Settle(); err != nil {
		return err
	}
	if err := s.recodeFile(words, recode); err != nil {
		return err
	}
	if s.recent != nil {
		if err := s.newRecent(); err != nil {
			return err
		}
	}
	return s.rebuild()
}

// pieceStates is how many states are read, written or folded at a time.
func (s *Store) pieceStates() int { return 1 + 1<<16/s.Words() }

func bytesOf(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

// Save writes the states, unfolded and in order.
func (s *Store) Save(w io.Writer) error {
	var buffer []uint64
	for from := 0; from < s.Len(); from += s.pieceStates() {
		if _, err := w.Write(bytesOf(s.States(from, min(from+s.pieceStates(), s.Len()), &buffer))); err != nil {
			return err
		}
	}
	return s.Err()
}

// Restore fills an empty store with n distinct states, which read gives as Save wrote them.
func (s *Store) Restore(n int, read func(bytes []byte) error) (err error) {
	grow := s.Grow
	if s.Kind == Disk {
		grow = s.growBlockTable
	}
	if err := grow(n); err != nil {
		return err
	}
	var batch Batch
	var buffer []uint64
	for s.Len() < n {
		from, to := s.Len(), min(s.Len()+s.pieceStates(), n)
		buffer = resize(buffer, (to-from)*s.Words())
		if err := read(bytesOf(buffer)); err != nil {
			return err
		}
		rows := buffer
		if s.folded != nil {
			if rows, err = s.folded.add(&batch, buffer); err != nil {
				return err
			}
		}
		if s.file != nil {
			s.appendToFile(rows)
		} else {
			copy(s.rows(from, to), rows)
			s.count.Store(int64(to))
		}
		if err := errors.Join(s.Err(), s.considerFolding(0)); err != nil {
			return err
		}
	}
	s.claimed.Store(int64(n))
	return s.rebuild()
}

// AddFirst puts the state of all zeros in an empty store.
func (s *Store) AddFirst() error {
	return s.Restore(1, func(bytes []byte) error { clear(bytes); return nil })
}
