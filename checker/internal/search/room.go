package search

import (
	"errors"
	"fmt"
	"slices"
	"syscall"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/store"
)

// outOfRoom turns a failure of the store or the graph into a cut.
func (s *search) outOfRoom(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, store.ErrUnaffordable) {
		return s.memoryLimit()
	}
	if _, inFile := errors.AsType[*store.FileError](err); inFile {
		s.fileFailed = true
	}
	return cut(err.Error())
}

// unfilled words a failure of the file to take the states with which a search begins or resumes.
func (s *search) unfilled(err error) error {
	failure, inFile := errors.AsType[*store.FileError](err)
	switch {
	case !inFile:
		return err
	case s.states.Len() == 0 && !errors.Is(failure, syscall.ENOSPC):
		return fault.New("%v", failure)
	}
	s.garbled = true
	return s.outOfRoom(failure)
}

// settle ends a sweep: the store then counts every state that was inserted.
func (s *search) settle(pause func() error) error {
	before := s.states.Len()
	if err := s.outOfRoom(s.states.Settle()); err != nil || s.states.Len() == before {
		return err
	}
	s.publish(s.states.Len(), 0)
	if s.overStates() {
		return pause()
	}
	return nil
}

// saveAfterCut saves a search that has been cut short. A disk that is too full for the states
// is likely to be too full for the checkpoint, and that must not hide what the search has found.
func (s *search) saveAfterCut() error {
	if s.Checkpoint.Path == "" || s.garbled {
		return nil
	}
	err := s.save()
	if err != nil && s.fileFailed {
		s.remarks = append(slices.Clip(s.remarks), err.Error())
		return nil
	}
	return err
}

// furtherWith names, after a cut at the memory limit, the flag that would go further.
func (s *search) furtherWith(stopped string) string {
	const larger = "a larger --max-memory"
	switch {
	case stopped != string(s.memoryLimit()):
		return ""
	case s.Counting || s.Store == store.Disk || s.states.Bytes() < s.limit/8:
		return "; " + larger + " would go further"
	case s.graph != nil:
		return fmt.Sprintf("; %s would go further, and so would --store disk, which leaves liveness unjudged", larger)
	}
	return "; --store disk would go further"
}
