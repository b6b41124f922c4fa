// Package code is the form in which the interpreter runs a model: functions of
// register instructions over flat values.
//
// # Values
//
// Every Go value is a run of leaves. An integer, bool, string, pointer, slice, map,
// function or interface is one leaf; a struct or array is its parts' leaves in order,
// and at least one. A leaf in shared memory is a cell. A pointer is a window on a run
// of leaves, so the address of a field is just a narrower window, and a state can be
// encoded without its types.
//
// # Functions
//
// A frame is a row of registers, each one leaf: a few that every frame has, then the
// captured variables, the parameters, and one run for each value that the function
// computes. An operand is a Span of registers, or of the program's constants. There is
// no stack of operands, so a process can stop before any instruction, and all that it
// knows is then its frames' pcs and registers. Of those, only the live ones (live.go)
// are part of its state.
//
// This is what "each := total / n" becomes, as Program.Listing prints it:
//
//	cover #0
//	r5 = load &total
//	r6 = quo <int> r5 r4
//
// Nothing in the code says where a step ends. That depends on whether the load finds
// shared memory that some process writes, which only the interpreter knows.
//
// A function ends with an unwind, where a frame stands while a panic runs its deferred
// calls, and a return, where it goes on if one of them recovers. Program.Check verifies
// what the interpreter takes on trust.
package code
