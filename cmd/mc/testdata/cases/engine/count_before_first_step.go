// A Count before a process's first step belongs to every run.
//
// want: => exit=0
// compare: launches=2..2 starts=1..1
package m

import (
	"github.com/mc/mc/model"
)

func Model() {
	model.Process("p", func() {
		model.Count("starts")
		model.Count("launches")
		model.Choose(1)
		model.Count("launches")
	})
}
