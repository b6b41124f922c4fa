// The C registers its callback in the function that attaches. Deferred there, it would end the process.
//
// want: => exit=2 says="attach defers BeforeShmemExit" says="exit_callback_in_helper.go:21"
package m

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

var attached, corrupt bool

func attach() {
	attached = true
	defer pg.BeforeShmemExit(func() { attached = false })
}

func Model() {
	pg.Process("worker", func() {
		if !attached {
			attach()
		}
		corrupt = true
	})
	properties.Always("safe", func() bool { return !corrupt })
}
