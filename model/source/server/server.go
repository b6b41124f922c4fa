// Package server is what a harness for PostgreSQL's C builds on. Importing it
// gives the C under check stand-ins for latches, locks, signals, exit callbacks,
// background workers, errors, memory, lists and transactions, all on package pg.
// The harness then declares its processes here, in place of pg's own functions.
//
//mc:library
package server

import (
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/model/source/internal/adapters"
)

// Options says how the server behaves.
type Options struct {
	// IdleWaits makes a wait with no timeout fine to stay in for ever. Otherwise that is a deadlock.
	IdleWaits bool
	// OnError, if set, is told the SQLSTATE of each ERROR or FATAL that the C is about to raise.
	OnError func(sqlstate string)
}

// Start comes first in a harness's func Model. The C functions that set-up then
// calls run as the postmaster's do: what they allocate is shared memory, and each
// process starts with a copy of the globals that they leave.
func Start(options Options) {
	if options.IdleWaits {
		adapters.NoTimeout = pg.Idle
	}
	adapters.OnError = options.OnError
	adapters.StartServer()
}

// Backend declares a process that is connected to the database and runs session.
// When that returns, the process stays, idle.
func Backend(name string, session func()) *pg.Proc {
	return adapters.Adopt(pg.Process(name, func() {
		adapters.BeginLife()
		pg.InitPostgres()
		session()
	}))
}

// Transaction runs a command as a backend does: it commits, or aborts after an ERROR.
func Transaction(command func()) (failure *pg.ErrorData) {
	failure = pg.PG_TRY(func() {
		adapters.StartTransactionCommand()
		command()
		adapters.CommitTransactionCommand()
	})
	if failure != nil {
		adapters.AbortCurrentTransaction()
	}
	return failure
}

// Worker declares a background worker that runs from the server's start, and is
// started again after each exit whose code is not 0.
func Worker(name string, main func()) *pg.Proc {
	return adapters.Adopt(pg.RegisterBackgroundWorker(name, func() {
		adapters.BeginLife()
		adapters.StartWorker(0, 0)
		main()
	}))
}

// Entry is a dynamic worker's main function, under its bgw_function_name.
type Entry = adapters.Entry

// DynamicWorkers declares the processes that RegisterDynamicBackgroundWorker can start.
func DynamicWorkers(name string, size int, mains ...Entry) *pg.WorkerPool {
	return adapters.NewPool(name, size, pg.PoolOptions{}, mains...)
}
