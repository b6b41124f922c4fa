// Registered as in the C, with no defer, the callback would end the process on the spot.
//
// want: => exit=2 says="exit_callback.go:16" says="call pg.RegisterBeforeShmemExit"
package m

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var attached, corrupt bool

func Model() {
	pg.Process("worker", func() {
		attached = true
		pg.BeforeShmemExit(func() { attached = false })
		corrupt = true
	})
	properties.Always("safe", func() bool { return !corrupt })
}
