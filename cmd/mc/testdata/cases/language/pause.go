// A loop with a Pause is no spin, but one whose wait never blocks is. Two processes
// that wake each other do not spin, since neither can go round alone.
//
// want: --variant pauses => exit=0 calm=holds
// want: --variant never-blocks => exit=1 calm=violated
// want: --variant take-turns => exit=0 calm=holds
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("pauses", "never-blocks", "take-turns")
	var own [2]int
	turn := 0
	for i := range 2 {
		model.Process("p", func() {
			for {
				own[i] = 1
				switch variant {
				case "pauses":
					model.Pause()
				case "never-blocks":
					model.Await(func() bool { return own[i] == 1 })
				case "take-turns":
					model.Await(func() bool { return turn == i })
					turn = 1 - i
				}
				own[i] = 0
			}
		})
	}
	properties.NoSpin("calm")
}
