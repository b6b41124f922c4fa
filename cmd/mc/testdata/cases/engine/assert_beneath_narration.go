// An Assert that fails beneath narration is found before a pass is reported.
//
// want: => exit=2 says="assert_beneath_narration.go:11:14: an Assert fails in narration: x is set"
package m

import "github.com/mc/mc/model"

var x int

func describe() string {
	model.Assert(x == 0, "x is set")
	return "x"
}

func Model() {
	model.Process("p", func() {
		x = 1
		model.Narrate(func() { model.Note("%s", describe()) })
	})
}
