package story

import (
	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/traces"
)

// TellNext tells each of some moves as the step that would follow a run.
func TellNext(sys *interp.System, variable []bool, run, next []interp.Move) (steps []traces.Step, err error) {
	t := NewTeller(sys, variable)
	for _, move := range run {
		t.Take(move)
	}
	for _, move := range next {
		after := t.clone()
		step := after.Take(move)
		if step == nil {
			return nil, after.run.Err
		}
		steps = append(steps, *step)
	}
	return steps, nil
}
