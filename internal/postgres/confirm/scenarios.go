package confirm

import (
	"errors"
	"slices"

	"github.com/mc/mc/internal/base/words"
)

// Scenario is a counterexample of a built-in model, with a fixed recipe that brings
// about the same fault on real servers.
type Scenario struct {
	Name, Doc string

	// model, variant, params and story name the counterexample: story is the property that it violates.
	model, variant string
	params         map[string]string
	story          string
	// rivals are the variants that the recipe can tell apart, by their verdict on property.
	rivals   []string
	property string

	// settings are the subscriber's.
	settings []string
	recipe   func(*trial) finding
	// control says what the control does differently.
	control string
	// racy is true if a stray wakeup or an early message can hide the fault from one trial.
	racy bool
}

const serialControl = "streaming = on, so the leader applies everything"

var scenarios = []*Scenario{
	{
		Name: "lost-wakeup", Doc: "the launcher misses a subscription enabled while it waits for a worker to attach",
		model: "launcher", variant: "original", params: map[string]string{"subs": "2"}, story: "no-lost-wakeup",
		rivals: []string{"original", "restore-latch", "separate-latch", "poll-only", "retry-after-launch"}, property: "no-lost-wakeup",
		settings: []string{"post_auth_delay=1"}, recipe: lostWakeup,
		control: "s2 is enabled once the launcher is back in its main loop",
	},
	{
		Name: "wrong-worker", Doc: "DROP SUBSCRIPTION terminates a worker of another subscription",
		model: "launcher", variant: "restore-latch", params: map[string]string{"sync": "1", "stop": "1", "max-launches": "3"}, story: "stop-on-target",
		rivals: []string{"restore-latch"}, property: "stop-on-target",
		settings: []string{"max_logical_replication_workers=3"}, recipe: wrongWorker,
		control: "the slot changes hands before the command begins",
	},
	{
		Name: "deadlock-two", Doc: "the leader and a parallel worker wait for each other",
		model: "parallel-apply", variant: "shipped", params: map[string]string{"queue-cap": "4", "workers": "1", "log": "k1 nk2 c1"}, story: "progress",
		rivals: []string{"shipped", "stream-lock", "no-locks"}, property: "detected",
		recipe:  deadlock{second: "INSERT INTO t VALUES (1)", size: "key 1", members: 2}.run,
		control: serialControl,
	},
	{
		Name: "deadlock-three", Doc: "the leader and two parallel workers wait in a cycle",
		model: "parallel-apply", variant: "shipped", params: map[string]string{"queue-cap": "4", "log": "k1 k2 c2 c1"}, story: "progress",
		rivals: []string{"shipped", "xact-lock", "stream-lock", "no-locks"}, property: "detected",
		recipe:  deadlock{second: streamedKeys, size: "keys 1 to 1000", members: 3}.run,
		control: serialControl,
	},
	{
		Name: "deadlock-full-queue", Doc: "the same cycle, hidden behind a full queue until the leader spools to a file",
		model: "parallel-apply", variant: "shipped", params: map[string]string{"queue-cap": "1", "log": "k1 k2 c2 c1"}, story: "progress",
		rivals: []string{"shipped", "blocking-send"}, property: "detected",
		recipe: deadlock{
			second: "INSERT INTO t SELECT a, repeat('x', 1000) FROM generate_series(1, 20000) a",
			size:   "key 1 and 20 MB of rows (the queue holds 16 MB)", members: 3, spools: true,
		}.run,
		control: serialControl,
	},
	{
		Name: "prepared-hang", Doc: "parallel apply hangs, undetected, on a key that a prepared transaction holds",
		model: "parallel-apply", variant: "shipped", params: map[string]string{"queue-cap": "4", "log": "k1 p1 k2 a2 cp1"}, story: "detected",
		rivals: []string{"shipped", "abort-cancels"}, property: "detected",
		recipe: preparedHang{}.run, control: serialControl,
	},
	{
		Name: "subxact-hang", Doc: "the same hang, through a subtransaction that is rolled back",
		model: "parallel-apply", variant: "shipped", params: map[string]string{"queue-cap": "5", "log": "k1 p1 k2 r2 c2 cp1"}, story: "detected",
		rivals: []string{"shipped", "abort-cancels"}, property: "detected",
		recipe: preparedHang{subtransaction: true}.run, control: serialControl,
	},
	{
		Name: "leaked-slot", Doc: "a parallel worker's slot stays in use if its leader exits during the launch",
		model: "origin", variant: "leader-only", params: map[string]string{"exits": "1"}, story: "no-orphan",
		rivals: []string{"leader-only"}, property: "no-orphan",
		settings: []string{"max_parallel_apply_workers_per_subscription=1"}, recipe: leakedSlot,
		control: "the leader is terminated after its worker has attached",
	},
	{
		Name: "sync-stall", Doc: "a synchronized table waits a second to turn READY",
		model: "worker-reuse", variant: "no-reuse", params: map[string]string{"tables": "1", "workers": "1"}, story: "no-lost-wakeup",
		rivals: []string{"no-reuse", "self-pick", "pool", "pool-poll", "pool-newstate"}, property: "no-lost-wakeup",
		recipe: syncStall, racy: true,
		control: "the apply worker's latch is set once more",
	},
	{
		Name: "sync-lost-rows", Doc: "rows are lost when the apply worker restarts during a table's catch-up",
		model: "tablesync", variant: "per-origin-lock", params: map[string]string{"tables": "1", "workers": "1", "txns": "1", "apply-crashes": "1"}, story: "exactly-once",
		rivals: []string{"per-origin-lock", "resume-catchup"}, property: "exactly-once",
		recipe: syncLostRows, racy: true,
		control: "the apply worker is not terminated",
	},
	{
		Name: "sync-lost-slot", Doc: "a table never turns READY if its sync worker dies just after dropping its slot",
		model: "tablesync", variant: "per-origin-lock", params: map[string]string{"tables": "1", "workers": "1", "txns": "0", "sync-crashes": "1"}, story: "eventually-ready",
		rivals: []string{"per-origin-lock", "pre-syncdone"}, property: "eventually-ready",
		recipe: syncLostSlot, racy: true,
		control: "the sync worker is not terminated",
	},
}

// Scenarios lists every scenario.
func Scenarios() []*Scenario { return slices.Clone(scenarios) }

// Find returns the scenario of that name.
func Find(name string) (*Scenario, error) {
	var names []string
	for _, s := range scenarios {
		if s.Name == name {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return nil, errors.New(words.Unknown("scenario", name, names))
}
