package confirm

// A cue is a regular expression that finds a step of the model's counterexample by
// its note. It only lines up the two columns of the output.
type cue string

const (
	noCue cue = ""
	// cueEnd is the counterexample's last step.
	cueEnd cue = "$"

	cueEnable cue = `commits subscription`
	cueLaunch cue = `asks the postmaster`
	cueAttach cue = `attaches to`

	cueSyncSlot       cue = `as subscription 0's sync worker`
	cueDrop           cue = `begins DROP SUBSCRIPTION`
	cueSlotFreed      cue = `detaches`
	cueSlotReused     cue = `for subscription 1's`
	cueParallelLaunch cue = `leader: .*launches`
	cueNoSegment      cue = `could not map`

	cueStream     cue = `receives k1`
	cueStreamLock cue = `takes the key`
	cueSecond     cue = `receives n?k2|receives STREAM START of transaction 2|finds the key taken`
	cueSpool      cue = `gives up sending`
	cueDeadlock   cue = `deadlock detected`
	cuePrepare    cue = `prepares transaction`
	cueAbort      cue = `receives [ar]2`

	cueSyncLaunch   cue = `launches`
	cueSyncWait     cue = `enters SYNCWAIT`
	cueCatchup      cue = `to catch up`
	cueSyncExit     cue = `commits SYNCDONE`
	cueSlotDrop     cue = `drops table 0's slot`
	cueCrash        cue = `fails`
	cueApplyRestart cue = `apply: starts`
	cueSkip         cue = `skips transaction`
)
