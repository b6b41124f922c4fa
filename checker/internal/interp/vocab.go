package interp

import "github.com/mc/mc/checker/internal/vocab"

// The types of package vocab that outcomes and properties are made of.
type (
	Kind   = vocab.Kind
	Status = vocab.Status
	Flags  = vocab.Flags
)

// Their values.
const (
	Always      = vocab.Always
	AtRest      = vocab.AtRest
	Sometimes   = vocab.Sometimes
	Assertion   = vocab.Assertion
	Eventually  = vocab.Eventually
	LeadsTo     = vocab.LeadsTo
	Settles     = vocab.Settles
	Recoverable = vocab.Recoverable
	NeverStuck  = vocab.NeverStuck
	NoSpin      = vocab.NoSpin
	Assertions  = vocab.Assertions
	Deadlock    = vocab.Deadlock
	Moved       = vocab.Moved
	Failed      = vocab.Failed
	Blocked     = vocab.Blocked
	Idle        = vocab.Idle
	Optional    = vocab.Optional
	Timer       = vocab.Timer
	Fair        = vocab.Fair
	Waited      = vocab.Waited
	Paused      = vocab.Paused
	HeldUp      = vocab.HeldUp
)
