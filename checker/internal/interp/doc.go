// Package interp runs a compiled model: its set-up once, and then any one step
// from any state.
//
// A state is a row of slots, each holding a canonical encoding: one slot for each
// cell that existed after set-up, one for each process (its stack and private
// objects), and one for the heap of objects that processes have made shared. A
// slot does not name the shared objects that it refers to; the heap's encoding
// says where each such reference leads. So a step is a pure function of the slots
// it reads, which is what lets the search cache it.
//
// The search uses a refined System, which has the same steps over finer slots: no heap,
// but an annex for each slot that holds pointers, and a cell for each key of a large map.
//
// # One step
//
// A Machine keeps no state between calls. To take a step it decodes the process's
// slot into frames and runs them (run.go, calls.go), decoding each other slot when it
// is first read (memory.go). Before each access to shared state it asks mayStep
// (mode.go). The first is allowed. At the second the process yields, with the
// instruction not yet begun, and what has changed is encoded again (save.go) as
// the outcome's writes. A step that blocks is simply forgotten, which is why Atomic
// needs no undo. A step with a Choose is run once for each value.
//
// Reading a cell that no process writes is not a step. The caller says which cells
// it takes to be written, and must mark any other that an outcome proves to be.
//
// # Where things are
//
// A Machine is made of layers. values (values.go) has a run's objects and the operations
// on them, and encoder (encode.go) turns them into text. memory, thread and mode have the
// cells, the stack and who is running. Machine's own methods are those that need several.
//
//	setup.go, freeze.go, names.go   run Model, turn its objects into cells, and name them
//	intrinsics.go                   the calls of package model that shape a step
//	compute.go, slices.go, maps.go,
//	strings.go, reflect.go          the rest of Go
//	statics.go, guard.go, poll.go,
//	trap.go, overlap.go             one feature of the language each
//	endless.go, growth.go           steps that never end, and values that grow
//	heap.go, homes.go, rehome.go,
//	splitmaps.go, refine.go         which slot holds a shared object or a map's entry
//	pause.go, deferred.go           running a step in pieces, for the search's cache
//	narrate.go, show.go, locals.go,
//	track*.go                       what only a trace needs
//	plain.go                        whole states, for everything but the search
package interp
