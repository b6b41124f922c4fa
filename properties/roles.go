package properties

import "github.com/mc/mc/internal/runtime/intrinsic"

// Scaffolding runs declare, whose properties test the model rather than the design:
// witnesses that a path is reached, and rules that the model's parts keep among
// themselves. They are checked like any other, and listed only if they fail.
func Scaffolding(declare func()) { withRole("scaffolding", declare) }

// OnRequest runs declare, whose properties ask something that the design does not
// promise. mc check leaves them out unless they are named or --all is given, so that
// they do not stop a search for real faults.
func OnRequest(declare func()) { withRole("on-request", declare) }

func withRole(role string, declare func()) {
	outer := intrinsic.Role(role)
	declare()
	intrinsic.Role(outer)
}
