package pg

import "github.com/mc/mc/model"

var guardsLifted = model.NewStatic("guards lifted", false)

// Mutex is an *LWLock or a *SpinLock.
type Mutex interface {
	// Allows reports whether the caller holds the lock strongly enough to read, or to
	// write, what it guards. It is not a step.
	Allows(write bool) bool
	guardName() string
}

// Allows reports whether the caller holds l, and exclusively for a write.
func (l *LWLock) Allows(write bool) bool {
	hold := l.myHold()
	return hold != nil && (!write || hold.mode == LW_EXCLUSIVE) || *guardsLifted.Get()
}

func (l *LWLock) guardName() string { return l.name }

// Allows reports whether the caller holds s.
func (s *SpinLock) Allows(bool) bool { return SpinLockHeldByMe(s) || *guardsLifted.Get() }

func (s *SpinLock) guardName() string { return "its spinlock" }

// Guard says that a process needs lock to read *data, and needs it exclusively to write.
// Any other access fails the property "assertions". Set-up only.
func Guard[T any](data *T, lock Mutex) { model.Guard(data, lock.guardName(), lock.Allows) }

// Unguarded runs f with the caller's guards lifted, to fill or zero memory that nobody
// else can reach yet, or any more. OnCrash hooks and a DSM pool's destroyed run so.
func Unguarded(f func()) {
	lifted := guardsLifted.Get()
	defer func(before bool) { *lifted = before }(*lifted)
	*lifted = true
	f()
}

// GuardWrites is a Guard for data that anybody may read without the lock.
func GuardWrites[T any](data *T, lock Mutex) { GuardOwned(data, lock, func() bool { return true }) }

// GuardOwned is a Guard that lets a process read without the lock while isOwner is true
// for it, as a worker reads its own slot. isOwner only reads, and is no step.
func GuardOwned[T any](data *T, lock Mutex, isOwner func() bool) {
	model.Guard(data, lock.guardName(), func(write bool) bool { return lock.Allows(write) || !write && isOwner() })
}
