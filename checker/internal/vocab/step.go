package vocab

// Status is how an attempt to step ends.
type Status uint8

// The statuses.
const (
	Moved   Status = iota
	Failed         // an Assert failed, a panic escaped or a trap was reached; there is no successor
	Blocked        // in Await, or in a Poll that gets nowhere
	Idle           // in Sleep, or in any wait after Maybe
)

// Flags describe a step.
type Flags uint8

// The flags.
const (
	Optional   Flags = 1 << iota // it called Maybe, or is the timer of a Poll that would find nothing
	Timer                        // a Nap timed out
	Fair                         // it called Fairly
	Waited                       // it passed an Await, Sleep, Nap or Poll
	Paused                       // a Poll timed out, or it called Pause
	HeldUp                       // it is the timer of a Poll whose pass would block with nothing done
	FairBranch                   // it called Fairly with no wait after it, so that no Choose may avoid it for ever

	// Spare is the first bit that no step has. A stage that packs flags may use it.
	Spare
)

// Sets of flags. A step belongs to a set if it has any of them.
const (
	// Restful steps do not keep a state from being at rest.
	Restful = Optional | Timer
	// Pausing steps keep a cycle from being a spin.
	Pausing = Optional | Timer | Paused
	// NoCure steps do not count as a way out of a state.
	NoCure = Optional | HeldUp
)
