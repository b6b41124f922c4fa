package confirm

import "time"

// lostWakeupSpan is how long the launcher must nap with a subscription unserved.
// A launcher that was woken leaves its wait within milliseconds, but the silence
// in the log should stand out from the two seconds that a worker takes to start.
const lostWakeupSpan = 6 * time.Second

// lostWakeup enables a subscription while the launcher waits for another's worker
// to attach. post_auth_delay holds that wait open for a second.
func lostWakeup(t *trial) finding {
	t.makeTable()
	t.subscribe("s1", "enabled = false, copy_data = false")
	t.subscribe("s2", "enabled = false, copy_data = false")
	launcher := t.awaitProcess("the launcher to start", func() int {
		return ask[int](t, t.sub, "SELECT pid FROM pg_stat_activity WHERE wait_event = $1", launcherIdle)
	})
	idle := func() bool { return t.waitsIn(launcher, launcherIdle) }
	served := func(subscription string) func() bool {
		return func() bool { return t.applyWorker(subscription) != 0 }
	}

	t.exec(t.sub, "ALTER SUBSCRIPTION s1 ENABLE")
	t.did(cueEnable, "ALTER SUBSCRIPTION s1 ENABLE commits")
	t.await("the launcher to launch a worker", func() bool { return t.waitsIn(launcher, attachWait) || served("s1")() })
	t.did(cueLaunch, "the launcher (PID %d) waits in %s for s1's worker", launcher, attachWait)
	if t.control {
		t.await("the launcher to finish the launch", func() bool { return served("s1")() && idle() })
		t.did(noCue, "s1's worker has attached, and the launcher is back in %s", launcherIdle)
	}
	t.exec(t.sub, "ALTER SUBSCRIPTION s2 ENABLE")
	t.did(cueEnable, "ALTER SUBSCRIPTION s2 ENABLE commits")
	if !t.control && served("s1")() {
		t.fail("s1's worker attached before s2 could be enabled; the machine is too busy")
	}
	t.await("s1's worker to attach", served("s1"))
	t.did(cueAttach, "s1's worker (PID %d) is attached", t.applyWorker("s1"))

	if !t.stalls("s2's worker to start", lostWakeupSpan, idle, served("s2")) {
		t.did(noCue, "s2's worker (PID %d) is attached", t.applyWorker("s2"))
		return finding{text: "the launcher started s2's worker without a further wakeup"}
	}
	t.did(cueEnd, "the launcher has napped in %s for %v, and s2 has no worker", launcherIdle, lostWakeupSpan)
	t.exec(t.sub, "SELECT pg_reload_conf()")
	t.await("a reload to start s2's worker", served("s2"))
	t.did(cueEnd, "pg_reload_conf() wakes the launcher, which starts s2's worker (PID %d)", t.applyWorker("s2"))
	return finding{fault: true, violated: true, text: "s2 had no worker until something else woke the launcher"}
}
