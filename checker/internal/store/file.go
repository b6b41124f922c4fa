package store

import (
	"errors"
	"fmt"
	"os"
	"sync"
)

// FileError is a failure of the file that holds the states, most often a full disk.
type FileError struct {
	// Verb is what could not be done with the states.
	Verb string
	Err  error
}

func (e *FileError) Error() string {
	return fmt.Sprintf("the states cannot be %s %s: %v (TMPDIR chooses the folder)", e.Verb, os.TempDir(), e.Err)
}

func (e *FileError) Unwrap() error { return e.Err }

// fileError leaves out the file's name, which no user can see.
func fileError(verb string, err error) *FileError {
	if inPath, ok := errors.AsType[*os.PathError](err); ok {
		err = inPath.Err
	}
	return &FileError{verb, err}
}

// stateFile holds rows in a temporary file. It is read and written, not mapped, so that a full
// disk is an error rather than a signal, and its pages are not the program's memory.
type stateFile struct {
	file *os.File

	mu      sync.Mutex
	failure error
	// gap is the first row that could not be written, or 0. Row 0 is all zeros, so it is never lost.
	gap int
}

func newStateFile() (*stateFile, error) {
	file, err := os.CreateTemp("", "mc-states-*")
	if err != nil {
		return nil, fileError("kept in", err)
	}
	_ = os.Remove(file.Name()) // where this works, the file goes with the process however that ends
	return &stateFile{file: file}, nil
}

// read fills rows with those from index first on. If it fails they are all the first state.
func (f *stateFile) read(first, words int, rows []uint64) {
	if _, err := f.file.ReadAt(bytesOf(rows), 8*int64(first)*int64(words)); err != nil {
		clear(rows)
		f.fail(fileError("read back from", err), 0)
	}
}

func (f *stateFile) write(first, words int, rows []uint64) {
	if _, err := f.file.WriteAt(bytesOf(rows), 8*int64(first)*int64(words)); err != nil {
		f.fail(fileError("written to", err), max(first, 1))
	}
}

func (f *stateFile) fail(err error, gap int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.failure == nil || gap == 0 {
		f.failure = err
	}
	if gap > 0 && (f.gap == 0 || gap < f.gap) {
		f.gap = gap
	}
}

func (f *stateFile) close() {
	if f != nil {
		_ = f.file.Close() // nothing in it is wanted
		_ = os.Remove(f.file.Name())
	}
}

// Err returns a failure of the file since the last call. Whatever has been made of the states
// since then is in doubt, and nothing more may be inserted. States that could not be written
// are forgotten, and the rest can still be read. No other thread may be using the store.
func (s *Store) Err() error {
	if s.file == nil || s.file.failure == nil {
		return nil
	}
	err := s.file.failure
	if s.file.gap > 0 {
		s.count.Store(int64(s.file.gap))
	}
	s.file.failure = nil
	return err
}

// appendToFile adds rows that are known to be new, and returns the index of the first.
func (s *Store) appendToFile(rows []uint64) int {
	n := len(rows) / s.words
	first := int(s.count.Add(int64(n))) - n
	s.file.write(first, s.words, rows)
	return first
}

// recodeFile rewrites the rows in place, from the end, since they may get longer.
func (s *Store) recodeFile(words int, recode func(to, from []uint64)) error {
	var buffer, fresh []uint64
	for to := s.Len(); to > 0; to -= s.pieceStates() {
		from := max(0, to-s.pieceStates())
		rows := s.load(from, to, &buffer)
		fresh = resize(fresh, (to-from)*words)
		for i := range to - from {
			recode(fresh[i*words:][:words], rows[i*s.words:][:s.words])
		}
		s.file.write(from, words, fresh)
		if err := s.Err(); err != nil {
			return err
		}
	}
	s.words = words
	return nil
}
