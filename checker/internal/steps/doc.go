// Package steps packs states into a few words, and learns a model's steps from
// the interpreter so that the search almost never runs it.
//
// # States
//
// Each slot's encodings are numbered as they appear, from 0 for the first state's. A
// packed state is those codes side by side (table.go, layout.go).
//
// # Trees
//
// A step is a pure function of the slots that it reads. So each process has a decision
// tree, which asks for slots in the order in which the interpreter did, and ends in a
// leaf that says what to change. Each property's condition has one too. A state that
// falls off a tree is a miss: the interpreter runs, and the way is added (learn.go).
//
// The trees exist twice. Over codes (known.go, leaf.go) they are what has been learned.
// Over bits (flat.go) they are what the search walks, without a lock and hundreds of
// states at a time (expand.go, or loose.go if no edges are kept). The second is filled from the first as it is needed, and
// emptied whenever the layout changes.
//
// # Keeping the trees small
//
// A tree pays only if many states share each leaf, and a step that reads ten things has
// a leaf for every combination. So a long step is learned in pieces, each of which ends
// in a pause that holds only what the step still knows. Equal pauses have one tree after
// them, which makes the whole a graph: a loop over ten queues costs their sum, not their
// product. The pause at a Choose is a fork, with a tree for each value (fork.go for one
// state, spread.go for a batch). A scan of small cells asks for several at once
// (windows.go), and conditions' values are remembered by the bits they read (truths.go).
// Where all that fails, a root stops being recorded (cold.go).
//
// # Threads
//
// Each thread has a Cursor. Anything that moves memory waits until all have stopped: a
// cursor that needs it sets its Err, and the search then calls MakeRoom and tries again.
//
// observe.go, probe.go and forget.go are what package reduce asks of a table.
package steps
