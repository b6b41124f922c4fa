// Package ring is the model that the sample checkpoint belongs to. Do not edit it.
package ring

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	n := model.Int("n", 3, "processes")
	var turn int
	served := make([]bool, n)
	for i := range n {
		model.Process("node", func() {
			for {
				served[i] = !served[i]
				turn = (turn + 1) % n
			}
		})
	}
	properties.Eventually("last-turn", func() bool { return turn == 2 })
}
