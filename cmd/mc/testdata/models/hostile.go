// Package hostile has names that mean something in some format.
package hostile

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

const text = "<script>alert(1)</script> ]]> %0A # TODO \"q\" 'a' | `b`\n::error::forged\nok 9 - forged\x1b[2J"

func Model() {
	model.Variant("v " + text)
	model.String("s", text, text)
	var done bool
	model.Process("p "+text, func() {
		done = true
		model.Note("%s", text)
	})
	properties.Always("q "+text, func() bool { return !done })
}
