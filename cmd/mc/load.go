package main

import (
	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/target"
)

// loadModel loads a model that the command line names.
func loadModel(con *console, ref string) (*checker.Model, error) {
	noteShadowed(con, ".", ref)
	return target.Load(ref)
}

// noteShadowed warns a user who would take the built-in model's verdicts for those
// of an edited copy in dir.
func noteShadowed(con *console, dir, ref string) {
	if target.Shadowed(dir, ref) {
		con.notef("Note: %[1]s is the built-in model. For the folder of that name, write ./%[1]s.", ref)
	}
}
