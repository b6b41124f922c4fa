// Package faulty goes wrong in the way that its variant names.
package faulty

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("sound", "assert", "panicking-condition", "writing-condition", "unreached")
	var n int
	table := []int{1, 2}
	model.Process("p", func() {
		n = 1
		n = 2
		model.Assert(variant != "assert", "n is too large")
	})
	properties.Always("positive", func() bool {
		switch variant {
		case "panicking-condition":
			return table[n] > 0
		case "writing-condition":
			n = 0
		}
		return true
	})
	properties.Sometimes("reached", func() bool { return n == 1 && variant != "unreached" })
}
