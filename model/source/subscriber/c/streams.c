/* Read after applyparallelworker.c, whose static names it needs. */

ParallelApplyWorkerInfo *
standin_pa_launch_parallel_worker(void)
{
	mc_wants_parallel_worker();
	return pa_launch_parallel_worker();
}
