// What may panic runs as usual outside a note's parentheses, even with a constant operand.
//
// want: --variant index => exit=1 assertions=violated
// want: --variant divide => exit=1 assertions=violated
// want: --variant shift => exit=1 assertions=violated
package m

import (
	"github.com/mc/mc/model"
)

func Model() {
	variant := model.Variant("index", "divide", "shift")
	var slots [2]int
	model.Process("p", func() {
		slots[0] = 1
		slot, workers, bit := 2, 0, -1
		v := 0
		switch variant {
		case "index":
			v = slots[slot]
		case "divide":
			v = slots[0] / workers
		case "shift":
			v = 1 << bit
		}
		model.Note("%d", v)
	})
}
