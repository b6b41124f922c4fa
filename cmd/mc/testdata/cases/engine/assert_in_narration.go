// The search would never run an Assert inside Narrate, so it is refused.
//
// want: => exit=2 says="assert_in_narration.go:12:38: this assertion is inside narration"
package m

import "github.com/mc/mc/model"

func Model() {
	x := 0
	model.Process("p", func() {
		x = 1
		model.Narrate(func() { model.Assert(x == 0, "x is set") })
	})
}
