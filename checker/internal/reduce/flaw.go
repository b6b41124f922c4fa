package reduce

// Flaw leaves out one condition of soundness, so that tests can show that they
// would notice. It has an effect only under the build tag "flaws".
type Flaw int

// The flaws.
const (
	Sound              Flaw = iota
	IgnoreConditions        // go on past a step that changes a condition's value
	CombineChanges          // let two strands change what one condition reads
	IgnoreBlocked           // go on past a step that changes what a blocked process reads
	IgnoreOverwrites        // let two writes of one slot commute
	CutOnlyLater            // at a conflict, end only the strand that comes to it second
	AssumeIndifference      // let a reader go on although the change alters what it does
	ExcuseViews             // or although it only counts as reading, for a condition's sake
	DropLateReads           // forget the cells that such a reader touches only after the change
	MergeOptional           // merge Maybe steps and timers
	MergeViolations         // merge steps that violate an Assertion
	DropPauses              // forget that a merged step paused
	TrustLocks              // take any two waits that conflict for a lock
	PassRelease             // go on past the release of a lock
	NestLocks               // let a strand have rivals at two locks
	ReadPastLock            // let a rival read on after the cell that blocks it
	HideWeakLocks           // under fairness, hide the holding of a lock without Fairly
	HideOverlaps            // under fairness, hide readers that may hold a lock together
	IgnoreLaterCells        // under fairness, watch only the first cell that blocks a Fairly step
	ReorderGoals            // under fairness, watch only what a goal reads in this state
	IgnoreDodging           // forget that a process may leave a Fairly step by another
	IgnoreSignals           // or by being restarted or interrupted
	SkipChecking            // never compare the plan with what is learned later
	ReadForgotten           // go on after a forgotten cell has been read
	LeaveLoopOpen           // take a cycle for closed although dead cells differ
	Flaws
)

// Is is constantly false without the build tag, so the flawed code is compiled away.
func (f Flaw) Is(other Flaw) bool { return FlawsBuiltIn && f == other }
