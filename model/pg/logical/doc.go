// Package logical holds what every protocol of a logical-replication subscriber
// stands on: the worker slots, launching and stopping a worker, the launcher, the
// notice of an exit, and faults. It follows launcher.c of PostgreSQL 18.3.
//
// Nothing here is a package variable. A model creates its [Workers] in set-up, and
// then says how workers come to run, which decides how large the model is:
//
//   - [Workers.UsePostmaster] is the full handshake. The postmaster forks a process,
//     which attaches to its slot, while the launching process polls on its latch.
//   - [Workers.Process] gives a slot a process of its own, with no postmaster and no
//     latch in the waits. Its worker is attached in the step that launches it, or,
//     with [Config.LateAttach], attaches itself later.
//
// The functions that a design is likely to change are fields of [Parts], so a model
// can replace or wrap one and keep the rest. [Hooks] let its properties watch the
// slots without a line in the protocol's own code.
//
// Each hold of LogicalRepWorkerLock is one step, and [NewWorkers] declares what that
// lock and each slot's spinlock guard. A generation is not a counter, which would
// make every launch a new state: a [Wait] records only whether it has changed.
package logical
