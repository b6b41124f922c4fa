package confirm

// A cue is a regular expression that finds a step of the model's counterexample,
// written as "process function: note".
type cue string

const (
	noCue  cue = ""
	cueEnd cue = "end"

	cueEnable cue = `a`
	cueLaunch cue = `a`
	cueAttach cue = `a`

	cueStream     cue = `a`
	cueStreamLock cue = `a`
	cueSecond     cue = `a`
	cueSpool      cue = `a`
	cueDeadlock   cue = `a`
	cuePrepare    cue = `a`
	cueAbort      cue = `a`

	cueSyncLaunch cue = `a`
	cueSyncWait   cue = `a`
	cueCatchup    cue = `a`
	cueSyncExit   cue = `a`
	cueApplyCrash cue = `a`
	cueSkip       cue = `a`
)
