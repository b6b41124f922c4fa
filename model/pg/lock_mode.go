package pg

// LockMode is how a heavyweight lock is held.
type LockMode int

// The modes of a heavyweight lock, which conflict as PostgreSQL's table locks do.
const (
	NoLock LockMode = iota
	AccessShareLock
	RowShareLock
	RowExclusiveLock
	ShareUpdateExclusiveLock
	ShareLock
	ShareRowExclusiveLock
	ExclusiveLock
	AccessExclusiveLock
)

// LockScope says how long a heavyweight lock lasts if nobody releases it.
type LockScope int

const (
	// ForTransaction lasts until commit or abort, and passes on at PREPARE.
	ForTransaction LockScope = iota
	// ForSession outlasts commit and PREPARE, but not an abort.
	ForSession
	// forAnInstant is a request that is given back in the step that grants it.
	forAnInstant
)

// modeSet is a set of lock modes, one bit each.
type modeSet uint16

func (m LockMode) bit() modeSet { return 1 << m }

// conflicts returns the modes in which no other process may hold a lock beside m.
func (m LockMode) conflicts() modeSet {
	switch m {
	case AccessShareLock:
		return modesFrom(AccessExclusiveLock)
	case RowShareLock:
		return modesFrom(ExclusiveLock)
	case RowExclusiveLock:
		return modesFrom(ShareLock)
	case ShareUpdateExclusiveLock:
		return modesFrom(ShareUpdateExclusiveLock)
	case ShareLock:
		return modesFrom(RowExclusiveLock) &^ ShareLock.bit()
	case ShareRowExclusiveLock:
		return modesFrom(RowExclusiveLock)
	case ExclusiveLock:
		return modesFrom(RowShareLock)
	case AccessExclusiveLock:
		return modesFrom(AccessShareLock)
	default:
		return 0
	}
}

func (m LockMode) conflictsWith(modes modeSet) bool { return m.conflicts()&modes != 0 }

func modesFrom(weakest LockMode) modeSet { return AccessExclusiveLock.bit()<<1 - weakest.bit() }
