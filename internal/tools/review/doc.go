// Package review holds a source tree against its base. docs/review.md says what the
// verdict promises.
//
// A review has three stages. Prepare (prepare.go) links each protocol's harness with
// both trees, and makes a Plan: the scenarios to search, and an account of every change
// to the C. Search (search.go) runs the scenarios, or one shard of them, on both trees.
// Conclude (conclude.go) needs only the plan and the results, so that it can also merge
// shards on a machine that has no tree.
//
// The account (account.go) is what keeps a pass honest. A search says nothing of code
// that it did not run, so each changed statement must end up in one of three places:
//
//   - In a function that is run from the C, it becomes a Line, which some scenario must
//     run: a new statement in the tree, and a deleted one in the base.
//   - If mc stands in for its function, or if it takes part in a protocol from code that
//     no harness reaches (protocol.go), it is unchecked whatever the searches find.
//   - Otherwise it is outside what mc checks, and is listed as such.
//
// A changed macro, type or variable counts as a change to each statement that uses it
// (declarations.go).
package review
