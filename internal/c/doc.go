// Package c translates C to the Go that mc runs. It knows nothing of PostgreSQL,
// needs no compiler or system header, and runs nothing.
//
// A harness is a model in Go whose directives say how it meets the C: which Go
// functions the C may call, which C functions the Go calls, and which calls do
// nothing. Translation starts from the functions that the Go calls, and follows
// calls from there. It never guesses: what it cannot translate becomes a trap, which
// does no harm unless a run reaches it, and then keeps anything from holding.
//
// The stages are packages: parse reads and links the units, and lowers each
// function that is reached to ir; emit writes that as Go; and cmem is the small
// library that the written Go calls.
package c
