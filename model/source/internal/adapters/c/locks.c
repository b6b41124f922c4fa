/* LWLocks, spinlocks and heavyweight locks. All are created in set-up. */
#include "server.h"

#include "storage/lmgr.h"
#include "utils/inval.h"

void
standin_LWLockInitialize(LWLock *lock)
{
	if (!mc_in_set_up())
		__mc_trap("LWLockInitialize", "LWLocks are created in set-up: later, it would forget those who hold or await the lock");
	lock->tranche = mc_new_lwlock("an LWLock in shared memory");
}

/* Whether the caller had to wait is not kept, so this stand-in gives no result. Set-up runs alone, and needs no lock. */
void
standin_LWLockAcquire(LWLock *lock, LWLockMode mode)
{
	if (!mc_in_set_up())
		mc_acquire_lwlock(lock->tranche, mode == LW_EXCLUSIVE);
}

void
standin_LWLockRelease(LWLock *lock)
{
	if (!mc_in_set_up())
		mc_release_lwlock(lock->tranche);
}

bool standin_LWLockConditionalAcquire(LWLock *lock, LWLockMode mode) { return mc_try_lwlock(lock->tranche, mode == LW_EXCLUSIVE); }
bool standin_LWLockHeldByMeInMode(LWLock *lock, LWLockMode mode) { return mc_holds_lwlock(lock->tranche, mode == LW_EXCLUSIVE); }
bool standin_LWLockHeldByMe(LWLock *lock) { return mc_holds_lwlock(lock->tranche, true) || mc_holds_lwlock(lock->tranche, false); }

bool mc_lwlock_allows(bool write, void *lock) { return write ? LWLockHeldByMeInMode(lock, LW_EXCLUSIVE) : LWLockHeldByMe(lock); }
bool mc_lwlock_allows_reading(bool write, void *lock) { return !write || LWLockHeldByMeInMode(lock, LW_EXCLUSIVE); }
bool mc_spinlock_allows(bool write, void *lock) { return mc_holds_spinlock(*(slock_t *) lock); }

void
standin_SpinLockInit(volatile slock_t *lock)
{
	if (mc_in_set_up())
		*lock = mc_new_spinlock(lock);
	else
		mc_free_spinlock(*lock);
}

void standin_SpinLockAcquire(volatile slock_t *lock) { mc_acquire_spinlock(*lock); }
void standin_SpinLockRelease(volatile slock_t *lock) { mc_release_spinlock(*lock); }

void
standin_LockRelationOid(Oid relation, LOCKMODE mode)
{
	mc_lock(0, relation, mode, false);
	AcceptInvalidationMessages();
}

static Oid
mc_whole_object(Oid object, uint16 part)
{
	if (part != 0)
		__mc_trap("a lock on a part of an object", "the stand-in locks only whole objects");
	return object;
}

void
standin_LockSharedObject(Oid catalog, Oid object, uint16 part, LOCKMODE mode)
{
	mc_lock(catalog, mc_whole_object(object, part), mode, false);
	AcceptInvalidationMessages();
}

bool standin_ConditionalLockRelationOid(Oid relation, LOCKMODE mode) { return mc_try_lock(0, relation, mode); }
void standin_UnlockRelationOid(Oid relation, LOCKMODE mode) { mc_unlock(0, relation, mode, false); }
void standin_UnlockSharedObject(Oid catalog, Oid object, uint16 part, LOCKMODE mode) { mc_unlock(catalog, mc_whole_object(object, part), mode, false); }

void
standin_LockReleaseAll(LOCKMETHODID method, bool session_too)
{
	if (method != DEFAULT_LOCKMETHOD)
		__mc_trap("LockReleaseAll", "the stand-in knows only the default lock method");
	mc_unlock_all(session_too);
}

bool standin_CheckRelationOidLockedByMe(Oid relation, LOCKMODE mode, bool or_stronger) { return mc_holds_lock(0, relation, mode, or_stronger); }

#if PG_VERSION_NUM >= 170000
#define MC_OR_STRONGER , bool or_stronger
#else
#define MC_OR_STRONGER
static const bool or_stronger = false;
#endif

bool
standin_LockHeldByMe(const LOCKTAG *tag, LOCKMODE mode MC_OR_STRONGER)
{
	if (tag->locktag_type == LOCKTAG_RELATION)
		return mc_holds_lock(0, tag->locktag_field2, mode, or_stronger);
	if (tag->locktag_type != LOCKTAG_OBJECT)
		__mc_trap("LockHeldByMe", "the stand-in knows the locks of relations and of objects");
	return mc_holds_lock(tag->locktag_field2, tag->locktag_field3, mode, or_stronger);
}
