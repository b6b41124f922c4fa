package traces

import (
	"errors"
	"fmt"
	"slices"
)

var statuses = []Status{Runnable, Blocked, Sleeping, Napping, Optional, Finished, Failed}

// validate checks the names and indexes that the renderers follow.
func (t *Trace) validate() error {
	lanes := t.lanes()
	for i, name := range t.Processes {
		if lanes[name] != i {
			return fmt.Errorf("processes: %q is listed twice", name)
		}
	}
	for i, s := range t.Steps {
		if err := s.validate(i, lanes); err != nil {
			return fmt.Errorf("steps[%d]: %w", i, err)
		}
	}
	if at := t.LoopStart; at != nil && (*at < 0 || *at >= len(t.Steps)) {
		return fmt.Errorf("loop_start: %d is not the index of one of the %d steps", *at, len(t.Steps))
	}
	if at := t.Repeats; at != nil && (t.LoopStart == nil || *at <= *t.LoopStart || *at >= len(t.Steps)) {
		return fmt.Errorf("repeats: %d is not the index of a later step of the cycle", *at)
	}
	for i, p := range t.Points {
		if slices.ContainsFunc(p.Steps, func(at int) bool { return at < 0 || at >= len(t.Steps) }) {
			return fmt.Errorf("points[%d]: it names a step that the run does not have", i)
		}
	}
	seen := map[string]bool{}
	for i, s := range t.Final {
		if err := s.validate(lanes); err != nil {
			return fmt.Errorf("final[%d]: %w", i, err)
		}
		if seen[s.Process] {
			return fmt.Errorf("final[%d]: %q is listed twice", i, s.Process)
		}
		seen[s.Process] = true
	}
	return nil
}

func (s Step) validate(index int, lanes map[string]int) error {
	if s.WokenBy != nil && (*s.WokenBy < 0 || *s.WokenBy >= index) {
		return fmt.Errorf("woken_by: %d is not the index of an earlier step", *s.WokenBy)
	}
	if s.Swallows != nil && (*s.Swallows < 0 || *s.Swallows >= index) {
		return fmt.Errorf("swallows: %d is not the index of an earlier step", *s.Swallows)
	}
	if slices.ContainsFunc(s.Choices, func(c int) bool { return c < 0 }) {
		return errors.New("a choice is negative")
	}
	return validatePlace(lanes, s.Line, s.Process)
}

func (s Standing) validate(lanes map[string]int) error {
	if !slices.Contains(statuses, s.Status) {
		return fmt.Errorf("unknown status %q", s.Status)
	}
	return validatePlace(lanes, s.Line, append([]string{s.Process}, s.WaitsOn...)...)
}

func validatePlace(lanes map[string]int, line int, processes ...string) error {
	if line < 0 {
		return fmt.Errorf("line %d is negative", line)
	}
	for _, name := range processes {
		if _, ok := lanes[name]; !ok {
			return fmt.Errorf("%q is not one of the processes", name)
		}
	}
	return nil
}

// lanes maps each process to its index.
func (t *Trace) lanes() map[string]int {
	lanes := make(map[string]int, len(t.Processes))
	for i, name := range t.Processes {
		lanes[name] = i
	}
	return lanes
}
