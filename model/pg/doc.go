// Package pg models PostgreSQL's primitives under their own names: processes,
// latches, LWLocks, condition variables, signals, errors and exit callbacks,
// background workers, replication origins, heavyweight locks and shm_mq.
//
// Declare each process that uses them with [Process] or [NewWorkerPool], and
// create every shared object in set-up. A part that a model does not use adds no
// state to it. Calls made inside model.Atomic merge into that step.
//
//mc:library
package pg
