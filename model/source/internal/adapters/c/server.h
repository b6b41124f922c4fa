/* What a harness's own C can call. */
#ifndef MC_SERVER_H
#define MC_SERVER_H

#include "postgres.h"

#include "miscadmin.h"
#include "storage/latch.h"
#include "storage/lwlock.h"
#include "storage/proc.h"
#include "storage/spin.h"

/* True until the first process starts. A process that package server has not declared is refused here. */
#define mc_in_set_up() (MyProc == NULL && mc_require_set_up())

bool		mc_lwlock_allows(bool write, void *lock);
bool		mc_lwlock_allows_reading(bool write, void *lock);
bool		mc_spinlock_allows(bool write, void *lock);

/*
 * In set-up, say what a lock guards. Any other access to *data fails the
 * property "assertions". mc_guard_if takes a rule of your own, which only reads.
 */
void		mc_guard_if(void *data, const char *lock, bool (*allowed) (bool write, void *context), void *context);
#define mc_guard(data, lock) mc_guard_if(data, #lock, mc_lwlock_allows, lock)
#define mc_guard_writes(data, lock) mc_guard_if(data, #lock, mc_lwlock_allows_reading, lock)
#define mc_guard_spin(data, lock) mc_guard_if(data, "its spinlock", mc_spinlock_allows, (void *) (lock))

/* The number of a latch's or a condition variable's twin in Go. */
#define mc_latch_number(latch) ((latch)->maybe_sleeping)
#define mc_cv_number(cv) ((cv)->wakeup.head)

#endif
