// The C passes -1 for "no timeout", and milliseconds otherwise. Neither is a kind of timeout.
//
// want: --variant minus-one => exit=1 assertions=violated says="a timeout is a kind, not a number"
// want: --variant 180000 => exit=1 assertions=violated
// want: --variant forever => exit=1 assertions=holds wakes=violated
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	woke := false
	v := model.Variant("minus-one", "forever", "180000")
	pg.Process("p", func() {
		switch v {
		case "minus-one":
			pg.WaitLatch(pg.MyLatch(), -1)
		case "forever":
			pg.WaitLatch(pg.MyLatch(), pg.Forever)
		default:
			pg.WaitLatch(pg.MyLatch(), 180000)
		}
		woke = true
	})
	properties.Eventually("wakes", func() bool { return woke })
}
