package prog

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

// Model runs one generated program in one of four ways. The set-up hands its
// output back as the variant's description, and a process in a failed assertion.
func Model() {
	where := model.Variant("set-up", "private", "shared", "atomic")
	program := model.Int("program", 0, "which one")
	want := model.String("want", "", "what it gives when compiled")
	if where == "set-up" {
		model.Describe(where, Prepare(program)())
		model.Process("idle", func() {})
		return
	}

	run := func() string { return Prepare(program)() }
	if where != "private" {
		run = Prepare(program)
	}
	finished := false
	model.Process("program", func() {
		var got string
		if where == "atomic" {
			model.Atomic(func() { got = run() })
		} else {
			got = run()
		}
		model.Assert(got == want, got)
		finished = true
		// The search's trial runs spend their steps here, not on running the program again.
		for {
			model.Maybe()
		}
	})
	properties.Sometimes("finished", func() bool { return finished })
}
