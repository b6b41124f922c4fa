package checker

import (
	"fmt"

	"github.com/mc/mc/checker/internal/interp"
)

// Unchecked is a call of model.Unchecked that some run reaches.
type Unchecked struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// addUnchecked lists the traps. If they left open what was asked, Stopped says so
// too, so that a caller who knows only of limits does not take the result for whole.
func (r *Result) addUnchecked(traps interp.Traps, leftOpen bool) {
	for _, trap := range traps {
		r.Unchecked = append(r.Unchecked, Unchecked(trap))
	}
	r.Limited = r.Stopped != ""
	if len(traps) > 0 && leftOpen && !r.Limited {
		r.Stopped = reached(traps)
	}
}

func reached(traps interp.Traps) string {
	text := fmt.Sprintf("a run reaches the unchecked %v", traps[0])
	if len(traps) > 1 {
		text += fmt.Sprintf(", and %d more", len(traps)-1)
	}
	return text
}
