// Package compile turns a model's SSA form into the register code of package code.
//
// It compiles only what set-up can reach, in an order that depends on nothing but
// the source, so the numbers of functions and types, which states contain, are the
// same in every run. The translation is direct. Each SSA value gets registers of its
// own, one for each leaf, and nothing is optimised: an access to shared memory is a
// step, so moving or merging one would change the model. function.go lays out a
// function, instruction.go and call.go translate its instructions, and types.go
// flattens types into leaves.
//
// # Ghosts
//
// A note must cost the search nothing, or users would leave notes out. So the compiler
// marks as a ghost what only narration needs. The search skips ghosts, and a value
// that only ghosts use is not part of a state. Skipping too much would hide a fault, so
// the rule (skippable.go) is narrow. An instruction is a ghost only if all its users
// are, and one of two things is true:
//
//   - It is written inside the parentheses of a narration call, and has no effect
//     (pure.go). It may read shared memory, and a panic in it only spoils the note.
//   - It is silent: it cannot panic, calls nothing, and touches no memory but local
//     variables that are ghosts themselves.
//
// ghost.go finds the largest such set, and carries it across calls: a parameter or a
// captured variable that only ghosts use is not passed. narration.go refuses narration
// that writes or asserts.
//
// To see what a model compiles to:
//
//	go test ./checker/internal/compile -run Listing -v -print /path/to/model.go
package compile
