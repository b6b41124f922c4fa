// Package unreached has code that seems to run, and does not.
package unreached

import "github.com/mc/mc/model"

var (
	loud, hoarse bool
	rung, shouts int
)

func Model() {
	loud, hoarse = model.Bool("loud", true, ""), model.Bool("hoarse", false, "")
	model.Process("ringer", func() {
		shout()
		if rung < 0 {
			shout()
		}
	})
	model.Process("other", func() {
		rung++
		switch {
		case hoarse:
			shouts--
		}
	})
}

func shout() {
	if loud {
		shouts++
	}
}
