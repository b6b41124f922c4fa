/* Read after applyparallelworker.c. What its segments hold is there from set-up, under its three keys. */
#include "server.h"

void	   *mc_create_segment(void);
void	   *mc_attach_segment(int handle);
void	   *mc_attach_queue(int queue, void *mapping, void *worker);
char	   *mc_receive_from_queue(void *end, bool nowait);
void		mc_in_one_step(void (*run) (void));

struct shm_mq
{
	int			number;
};

struct shm_toc
{
	ParallelApplyWorkerShared shared;
	struct shm_mq queue, error_queue;
};

static MC_SHARED struct shm_toc *segments;

/* The queues that the caller has placed in its newest segment, and a bit for each key that it has entered. */
static int	mc_queues_placed, mc_keys_entered;

int			debug_logical_replication_streaming;

/* The leader sets a transaction's xid while its worker is idle, so both read it without the lock. */
static bool mc_spinlock_allows_reading(bool write, void *lock) { return !write || mc_spinlock_allows(write, lock); }

void
mc_start_parallel(int count, bool immediate)
{
	debug_logical_replication_streaming = immediate ? DEBUG_LOGICAL_REP_STREAMING_IMMEDIATE : DEBUG_LOGICAL_REP_STREAMING_BUFFERED;
	segments = __mc_alloc(count * sizeof(struct shm_toc));
	for (int i = 0; i < count; i++)
	{
		ParallelApplyWorkerShared *shared = &segments[i].shared;

		segments[i].queue.number = 2 * i;
		segments[i].error_queue.number = 2 * i + 1;
		SpinLockInit(&shared->mutex);
		mc_guard_spin(&shared->xact_state, &shared->mutex);
		mc_guard_spin(&shared->fileset_state, &shared->mutex);
		mc_guard_spin(&shared->logicalrep_worker_generation, &shared->mutex);
		mc_guard_spin(&shared->logicalrep_worker_slot_no, &shared->mutex);
		mc_guard_if(&shared->xid, "its spinlock", mc_spinlock_allows_reading, (void *) &shared->mutex);
	}
}

void mc_clear_segment(int index) { segments[index].shared = (ParallelApplyWorkerShared) {.mutex = segments[index].shared.mutex}; }

/* Nobody else knows of a segment while it is being filled in. */
static ParallelApplyWorkerInfo *mc_being_set_up;
static bool mc_was_set_up;
bool		standin_pa_setup_dsm(ParallelApplyWorkerInfo *worker);
static void mc_set_up_segment(void);

bool
standin_pa_setup_dsm(ParallelApplyWorkerInfo *worker)
{
	if (mc_being_set_up != NULL)
		return pa_setup_dsm(worker);
	mc_being_set_up = worker;
	mc_in_one_step(mc_set_up_segment);
	mc_being_set_up = NULL;
	return mc_was_set_up;
}

static void mc_set_up_segment(void) { mc_was_set_up = pa_setup_dsm(mc_being_set_up); }

void *standin_dsm_create(void) { return mc_create_segment(); }
void *standin_dsm_attach(dsm_handle handle) { return mc_attach_segment(handle); }
void *standin_dsm_segment_address(void *mapping) { return &segments[mc_segment_index(mapping)]; }

dsm_handle
standin_dsm_segment_handle(void *mapping)
{
	if (mc_keys_entered != (1 << PARALLEL_APPLY_KEY_SHARED | 1 << PARALLEL_APPLY_KEY_MQ | 1 << PARALLEL_APPLY_KEY_ERROR_QUEUE))
		__mc_trap("dsm_segment_handle", "the stand-in hands out a segment only once its three keys are entered");
	return mc_segment_handle(mapping);
}

Size standin_shm_toc_estimate(void) { return 0; }
shm_toc *standin_shm_toc_attach(uint64 magic, void *address) { return address; }

shm_toc *
standin_shm_toc_create(uint64 magic, void *address)
{
	mc_queues_placed = mc_keys_entered = 0;
	return address;
}

void *
standin_shm_toc_allocate(shm_toc *contents, Size size)
{
	if (size == sizeof(ParallelApplyWorkerShared))
		return &contents->shared;
	if (++mc_queues_placed > 2)
		__mc_trap("shm_toc_allocate", "the stand-in has room for the shared state and two queues");
	return mc_queues_placed == 1 ? &contents->queue : &contents->error_queue;
}

void *
standin_shm_toc_lookup(shm_toc *contents, uint64 key)
{
	if (key == PARALLEL_APPLY_KEY_SHARED)
		return &contents->shared;
	if (key != PARALLEL_APPLY_KEY_MQ && key != PARALLEL_APPLY_KEY_ERROR_QUEUE)
		__mc_trap("shm_toc_lookup", "the stand-in does not know this key");
	return key == PARALLEL_APPLY_KEY_MQ ? &contents->queue : &contents->error_queue;
}

void
standin_shm_toc_insert(shm_toc *contents, uint64 key, void *address)
{
	if (address != shm_toc_lookup(contents, key, false))
		__mc_trap("shm_toc_insert", "the stand-in keeps something else under this key");
	mc_keys_entered |= 1 << key;
}

shm_mq *standin_shm_mq_create(void *address) { return address; }
void *standin_shm_mq_attach(shm_mq *queue, void *mapping, void *worker) { return mc_attach_queue(queue->number, mapping, worker); }

static void
mc_become_end(shm_mq *queue, PGPROC *process, bool sender)
{
	if (process != MyProc)
		__mc_trap("an end of a queue", "the stand-in lets a process name only itself");
	mc_set_queue_end(queue->number, sender);
}

void standin_shm_mq_set_sender(shm_mq *queue, PGPROC *process) { mc_become_end(queue, process, true); }
void standin_shm_mq_set_receiver(shm_mq *queue, PGPROC *process) { mc_become_end(queue, process, false); }

shm_mq_result
standin_shm_mq_send(void *end, Size size, const void *message, bool nowait, bool flush)
{
	if (size != strlen(message) || !flush)
		__mc_trap("shm_mq_send", "the stand-in sends only a whole message of the publisher's, and flushes it");
	return mc_send(end, message, nowait);
}

shm_mq_result
standin_shm_mq_receive(void *end, Size *size, void **message, bool nowait)
{
	char	   *received = mc_receive_from_queue(end, nowait);

	*size = strlen(received + 1);
	*message = *size == 0 ? NULL : received + 1;
	return received[0] - '0';
}

uint32 standin_pg_atomic_read_u32(pg_atomic_uint32 *number) { return number->value; }
void standin_pg_atomic_init_u32(pg_atomic_uint32 *number, uint32 value) { number->value = value; }
void standin_pg_atomic_write_u32(pg_atomic_uint32 *number, uint32 value) { number->value = value; }
uint32 standin_pg_atomic_add_fetch_u32(pg_atomic_uint32 *number, int32 amount) { return mc_atomic_add(&number->value, amount); }
uint32 standin_pg_atomic_sub_fetch_u32(pg_atomic_uint32 *number, int32 amount) { return mc_atomic_add(&number->value, -amount); }
uint32 standin_pg_atomic_fetch_add_u32(pg_atomic_uint32 *number, int32 amount) { return mc_atomic_add(&number->value, amount) - amount; }
uint32 standin_pg_atomic_fetch_sub_u32(pg_atomic_uint32 *number, int32 amount) { return mc_atomic_add(&number->value, -amount) + amount; }
