// Package bell runs the made-up bell.c of the tests' tree: a guest rings for a porter.
package bell

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

//mc:tree src/backend/replication/logical/bell.c with shared.c
//mc:ignore record_tip report pg_write_barrier CHECK_FOR_INTERRUPTS

var (
	//mc:c
	RingBell func()
	//mc:c
	RingQuietly func()
	//mc:c
	PorterMain func()
	//mc:c
	Unserved func() int
)

var latch bool

//mc:c
func SetLatch(int) { latch = true }

//mc:c
func ResetLatch() { latch = false }

//mc:c
func WaitLatch() { model.Sleep(func() bool { return latch }) }

func Model() {
	rings := model.Int("rings", 1, "how often the guest rings")
	quiet := model.Bool("quiet", false, "the guest then rings quietly")
	model.Process("porter", PorterMain)
	model.Process("guest", func() {
		for range rings {
			RingBell()
		}
		if quiet {
			RingQuietly()
		}
	})
	properties.AtRest("served", func() bool { return Unserved() == 0 })
}
