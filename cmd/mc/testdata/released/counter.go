// Package counter counts up to a limit, or for ever.
package counter

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	limit := model.Int("limit", 3, "where to stop; 0 for never")
	bound := model.Int("bound", 5, "what n must stay below; 0 for nothing")
	idle := model.Bool("idle", false, "add a process that never moves")
	model.String("label", "a b", "has no effect")
	model.Require(limit >= 0, "limit must not be negative")

	var n int
	model.Process("counter", func() {
		for limit == 0 || n < limit {
			n++
		}
	})
	if idle {
		model.Process("idler", func() {
			model.Sleep(func() bool { return n < 0 })
			n = 0
		})
	}
	properties.Always("small", func() bool { return bound == 0 || n < bound })
}
