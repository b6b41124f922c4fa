// A trap that is reached lets nothing hold, and hides no violation elsewhere.
//
// want: --variant unreached => exit=0
// want: --variant reached => exit=3 unchecked=memmove:22 small=unknown set=unknown ends=unknown assertions=unknown deadlock=unknown says="unchecked.go:22: memmove: it copies bytes"
// want: --variant violated => exit=1 unchecked=memmove:22 small=violated:2 assertions=unknown
// want: --variant first => exit=3 unchecked=memmove:22 assertions=unknown
// want: --variant set-up => exit=3 unchecked=memmove:22 assertions=unknown
// want: --variant recovered => exit=3 unchecked=memmove:22
// want: --variant condition => exit=2 says="memmove is reached in a condition"
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("unreached", "reached", "violated", "first", "set-up", "recovered", "condition")
	x := 0
	trapIn := func(here string) {
		if variant == here {
			model.Unchecked("memmove", "it copies bytes")
		}
	}
	trapIn("set-up")
	model.Process("p", func() {
		defer func() { recover() }()
		trapIn("first")
		if model.Choose(2) == 1 {
			trapIn("reached")
			trapIn("violated")
			trapIn("recovered")
		}
		x = 1
	})
	properties.Always("small", func() bool { trapIn("condition"); return x == 0 || variant != "violated" })
	properties.Sometimes("set", func() bool { return x == 1 })
	properties.Eventually("ends", func() bool { return x == 1 })
}
