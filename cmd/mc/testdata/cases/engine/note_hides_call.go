// A call of fmt runs as usual outside a note's parentheses, and so do the String methods that it calls.
//
// want: --variant write => exit=1 unused=violated
// want: --variant assert => exit=1 assertions=violated
package m

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var issued int

type ticket struct{}

func (ticket) String() string { issued = 1; return "ticket" }

type phase int

func (p phase) String() string { model.Assert(p < 3, "no such phase"); return "phase" }

func Model() {
	var v any = ticket{}
	if model.Variant("write", "assert") == "assert" {
		v = phase(7)
	}
	model.Process("p", func() {
		label := fmt.Sprint(v)
		model.Note("%s", label)
	})
	properties.Always("unused", func() bool { return issued == 0 })
}
