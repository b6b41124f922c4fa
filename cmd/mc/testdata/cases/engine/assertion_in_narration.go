// The function of an Assertion may not be called in narration.
//
// want: => exit=2 says="this assertion is inside narration"
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	check := properties.Assertion("check")
	model.Process("p", func() {
		model.Narrate(func() { check(true) })
	})
}
