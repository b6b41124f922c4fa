// A file for another platform is left out, as Go leaves it out.
//
// want: => exit=1 counted=violated
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var locked = false

func Model() {
	n := 0
	for range 2 {
		model.Process("w", func() {
			if locked {
				model.Atomic(func() { n++ })
			} else {
				n++
			}
		})
	}
	properties.AtRest("counted", func() bool { return n == 2 })
}
