// Package pg models PostgreSQL's primitives under their own names: processes,
// latches, LWLocks and spinlocks, condition variables, signals, errors and exit
// callbacks, background workers, dynamic shared memory, replication origins,
// heavyweight locks and shm_mq. They follow PostgreSQL 18.3.
//
// Declare each process that uses them with [Process], [NewWorkerPool] or
// [RegisterBackgroundWorker], and create every shared object in set-up. Calls made
// inside model.Atomic merge into that step.
//
// Three rules keep the states few, and whoever edits the package should keep them:
//
//   - What only a process itself needs to know (the locks that it holds, its callbacks
//     and handlers) is in a model.Static, which costs no step. [Proc] has only what
//     others look at.
//   - Reading a variable is a step only if some process writes it. So a field is not
//     written, even with its present value, in a model that does not use its part.
//   - Nothing counts up. Handles of workers and segments are told apart by who may
//     still hold them, so endless restarts come back to the same state.
//
//mc:library
package pg
