// Package mistyped does not compile.
package mistyped

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	var n int
	model.Process("p", func() { n = "one" })
	properties.Always("small", func() bool { return n < 1 })
}
