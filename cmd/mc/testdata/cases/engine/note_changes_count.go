// A read outside a note is a step, even if only a note uses the value.
//
// want: => exit=0 states=3
package m

import (
	"github.com/mc/mc/model"
)

func Model() {
	x := 0
	model.Process("p", func() {
		x = 1
		seen := x
		_ = seen
		model.Note("%d", seen)
	})
}
