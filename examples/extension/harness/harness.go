// Package courier runs an extension's background worker, with backends that post to it.
package courier

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/server"
	"github.com/mc/mc/properties"
)

//mc:file ../courier.c with glue.c

// These are the functions of c/glue.c.
var (
	//mc:c mc_set_up
	SetUp func()
	//mc:c mc_run_courier
	RunCourier func()
	//mc:c mc_post
	Post func()
	//mc:c mc_parcels
	Parcels func() int
)

// Model declares the worker, the backends and what must hold.
func Model() {
	backends := model.Int("backends", 2, "backends that may each post one parcel")
	restart := model.Bool("restart", false, "the worker may be terminated once")

	server.Start(server.Options{})
	SetUp()
	courier := server.Worker("courier", func() { RunCourier() })
	for range backends {
		server.Backend("backend", func() {
			model.Maybe() // the user may never come
			Post()
		})
	}
	if restart {
		model.Process("administrator", func() {
			model.Maybe()
			pg.Kill(courier, pg.SIGTERM)
		})
	}

	properties.AtRest("no-lost-wakeup", func() bool { return Parcels() == 0 })
	model.Describe("no-lost-wakeup", "no parcel has to wait for the worker's timeout")
	properties.Sometimes("all-posted", func() bool { return Parcels() == backends })
	model.Describe("all-posted", "every backend can post before the worker looks")
}
