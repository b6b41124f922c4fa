// Package variants has calls that do something only in its second variant.
package variants

import "github.com/mc/mc/model"

var (
	loud         bool
	rung, shouts int
)

func Model() {
	loud = model.Variant("quiet", "loud") == "loud"
	model.Process("ringer", func() {
		shout()
		ring()
		if rung == 0 {
			return
		} else if shouts > 9 {
			return
		}
	})
}

func shout() {
	if !loud {
		return
	}
	shouts++
}

func ring() {
	rung = 0
	if loud {
		shouts++
	}
	rung++
}
