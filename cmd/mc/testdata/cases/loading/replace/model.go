// A replace line decides which folder an import means.
//
// want: => exit=1 counted=violated
package m

import (
	"example.com/m/lib"
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var locked = lib.Locked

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
