// Narration may not assign to a variable from outside it, even a private one.
//
// want: => exit=2 says="narration writes tries"
package m

import "github.com/mc/mc/model"

func Model() {
	model.Process("p", func() {
		tries := 0
		model.Narrate(func() { tries++ })
		model.Assert(tries == 0, "tried")
	})
}
