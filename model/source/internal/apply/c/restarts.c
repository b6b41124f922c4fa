/* Read after launcher.c, whose static names it needs. */

void
standin_ApplyLauncherSetWorkerStartTime(Oid subscription, TimestampTz now)
{
	mc_before_launch();
	ApplyLauncherSetWorkerStartTime(subscription, now);
}
