package walk

import (
	"context"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
)

// Stroll takes the numbered run again and returns its moves, with the cells whose reads
// were steps. The moves at its end that only come back to earlier states are left out.
func (h *Hunter) Stroll(ctx context.Context, number uint64) (moves []interp.Move, variable []bool, err error) {
	if _, _, err := h.Hunt(ctx, number); err != nil {
		return nil, nil, err
	}
	r, end := Begin(h.Sys, h.machine), 0
	seen := map[string]bool{r.State.Key(): true}
	for i, move := range h.taken {
		outcome := r.Take(move)
		if key := r.State.Key(); !seen[key] || outcome != nil && outcome.Status == vocab.Failed {
			seen[key], end = true, i+1
		}
	}
	// It may have to go back to where it rests.
	r = Begin(h.Sys, h.machine)
	for i, move := range h.taken {
		if _, busy := r.Runnable(); i >= end && !busy {
			return h.taken[:i], h.marked, r.Err
		}
		r.Take(move)
	}
	if _, busy := r.Runnable(); !busy {
		end = len(h.taken)
	}
	return h.taken[:end], h.marked, r.Err
}
