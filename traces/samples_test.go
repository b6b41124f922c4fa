package traces_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mc/mc/traces"
)

var formats = []traces.Format{traces.Story, traces.Mail, traces.HTML, traces.SVG, traces.Mermaid, traces.ITF, traces.Saved}

func render(t testing.TB, trace *traces.Trace, f traces.Format, o traces.Options) string {
	t.Helper()
	var out strings.Builder
	if err := traces.Write(&out, trace, f, o); err != nil {
		t.Fatalf("%s: %v", f, err)
	}
	return out.String()
}

func set(name, from, to string) []traces.Change {
	return []traces.Change{{Name: name, From: from, To: to}}
}

const wakeupSource = `package wakeup

func launcher() {
	for {
		if wanted > started { // anything new?
			slot.state = starting
			pg.WaitLatch(latch)
			pg.ResetLatch(latch)
		}
		pg.WaitLatch(latch)
	}
}

func backend() {
	wanted++
	pg.SetLatch(latch)
}

func worker() {
	slot.name = "sub0"
}
`

// wakeup is an at-rest violation with folds, a wakeup, a timer and an optional step.
func wakeup() *traces.Trace {
	const main, attach = "launcher.c:ApplyLauncherMain", "launcher.c:WaitForReplicationWorkerAttach"
	trace := &traces.Trace{
		Model: "wakeup", Ref: "wakeup.go", Variant: "original",
		Params:    []traces.Param{{Name: "subs", Value: "2"}, {Name: "log", Value: "k1 c1"}},
		Property:  traces.Property{Name: "no-lost-wakeup", Kind: "at-rest", Doc: "At rest, every subscription has a worker."},
		Summary:   "After step 13 nothing but a timer can move, and the condition is false.",
		Processes: []string{"launcher", "backend", "worker[0]", "worker[1]"},
		Variables: []traces.Variable{
			{Name: "wanted", Type: "int", Value: "1"},
			{Name: "latch.isSet", Type: "bool", Value: "false"},
			{Name: "slot.state", Type: "other", Value: "free"},
			{Name: "slot.name", Type: "string", Value: `""`},
			{Name: "beats", Type: "int", Value: "0"},
		},
		Steps: []traces.Step{
			{Process: "launcher", Line: 10, Mirrors: main, Call: "WaitLatch", Timer: true},
			{Process: "launcher", Line: 5, Mirrors: main},
			{Process: "launcher", Line: 5, Mirrors: main},
			{Process: "launcher", Line: 6, Mirrors: main, Note: "starts a worker for sub0, and waits until that worker has attached to its slot", Changes: set("slot.state", "free", "starting")},
			{Process: "worker[0]", Line: 20, Incidental: true, Changes: set("beats", "0", "1")},
			{Process: "worker[0]", Line: 20, Incidental: true, Note: "reports that it is alive", Changes: set("beats", "1", "2")},
			{Process: "backend", Line: 15, Optional: true, Note: "CREATE SUBSCRIPTION sub1 commits", Changes: set("wanted", "1", "2"), Logs: []string{"statement: COMMIT"}},
			{Process: "backend", Line: 16, Call: "SetLatch", Changes: set("latch.isSet", "false", "true")},
			{Process: "worker[0]", Line: 20, Note: "attaches", Changes: append(set("slot.name", `""`, `"sub0"`), set("slot.state", "starting", "attached")...)},
			{Process: "launcher", Line: 7, Mirrors: attach, Call: "WaitLatch", WokenBy: new(7)},
			{Process: "launcher", Line: 8, Mirrors: attach, Call: "ResetLatch", Note: "resets its latch, and with it the backend's wakeup", Changes: set("latch.isSet", "true", "false")},
			{Process: "launcher", Line: 9, Mirrors: main, Call: "LWLockRelease"},
			{Process: "launcher", Line: 5, Mirrors: main, Choices: []int{1}, Changes: set("seen[0]", "", "7")},
		},
		Final: []traces.Standing{
			{Process: "launcher", Status: traces.Napping, File: "wakeup.go", Line: 10, Function: "launcher", Call: "WaitLatch", WaitsFor: "its latch"},
			{Process: "backend", Status: traces.Optional, File: "wakeup.go", Line: 15, Function: "Model.func2"},
			{Process: "worker[0]", Status: traces.Finished},
			{Process: "worker[1]", Status: traces.Sleeping, File: "wakeup.go", Line: 19, Function: "worker"},
		},
		Sources: map[string]string{"wakeup.go": wakeupSource},
	}
	for i := range trace.Steps {
		trace.Steps[i].File = "wakeup.go"
	}
	return trace
}

// deadlock is a cycle of waits of which the lock manager sees only a part.
func deadlock() *traces.Trace {
	return &traces.Trace{
		Model: "apply", Ref: "apply",
		Property:  traces.Property{Name: "deadlock", Kind: "deadlock"},
		Summary:   "Nothing can move, and leader is blocked.",
		Processes: []string{"leader", "pa[0]", "pa[1]"},
		Variables: []traces.Variable{{Name: "owner", Type: "int", Value: "-1"}, {Name: "queued", Type: "int", Value: "0"}},
		Steps: []traces.Step{
			{Process: "pa[0]", File: "apply.go", Line: 30, Note: "inserts key 1", Changes: set("owner", "-1", "0")},
			{Process: "leader", File: "apply.go", Line: 12, Note: "fills the queue of pa[1]", Changes: set("queued", "0", "1")},
		},
		Final: []traces.Standing{
			{Process: "leader", Status: traces.Blocked, File: "apply.go", Line: 13, Call: "shm_mq_send", WaitsFor: "room in the queue", WaitsOn: []string{"pa[1]"}, Stuck: true},
			{Process: "pa[0]", Status: traces.Blocked, File: "apply.go", Line: 31, WaitsFor: "the stream lock", WaitsOn: []string{"leader"}, Detectable: true},
			{Process: "pa[1]", Status: traces.Blocked, File: "apply.go", Line: 30, WaitsFor: "the row with key 1", WaitsOn: []string{"pa[0]"}, Detectable: true},
		},
	}
}

// lasso has one process that works its way round, one that only reads, and three that stand.
func lasso() *traces.Trace {
	trace := &traces.Trace{
		Model: "retry", Ref: "retry",
		Property:  traces.Property{Name: "stop-terminates", Kind: "leads-to"},
		Processes: []string{"worker", "poller", "stopper", "starved", "user"},
		Variables: []traces.Variable{{Name: "up", Type: "bool", Value: "false"}},
		LoopStart: new(9),
		Final: []traces.Standing{
			{Process: "worker", Status: traces.Runnable},
			{Process: "poller", Status: traces.Runnable},
			{Process: "stopper", Status: traces.Blocked, File: "retry.go", Line: 9, WaitsFor: "the worker to exit", WaitsOn: []string{"worker"}},
			{Process: "starved", Status: traces.Runnable, File: "retry.go", Line: 11},
			{Process: "user", Status: traces.Optional, File: "retry.go", Line: 14},
		},
	}
	for range 11 {
		trace.Steps = append(trace.Steps, traces.Step{Process: "worker", File: "retry.go", Line: 3, Function: "retry"})
	}
	trace.Steps = append(trace.Steps,
		traces.Step{Process: "worker", File: "retry.go", Line: 4, Note: "starts", Changes: set("up", "false", "true")},
		traces.Step{Process: "poller", File: "retry.go", Line: 7, Function: "poll"},
		traces.Step{Process: "poller", File: "retry.go", Line: 8, Function: "poll"},
		traces.Step{Process: "worker", File: "retry.go", Line: 5, Note: "fails", Changes: set("up", "true", "false")})
	return trace
}

// large has 1,000 steps of 8 processes, a cycle and a wait-for graph.
func large() *traces.Trace {
	trace := wakeup()
	trace.Processes, trace.Variables, trace.Steps, trace.Final = nil, nil, nil, nil
	const processes, cells = 8, 120
	name := func(i int) string { return fmt.Sprintf("worker[%d]", i%processes) }
	for i := range processes {
		trace.Processes = append(trace.Processes, name(i))
		trace.Final = append(trace.Final, traces.Standing{
			Process: name(i), Status: traces.Blocked, File: "wakeup.go", Line: 7,
			WaitsFor: "a lock", WaitsOn: []string{name(i + 1), name(3 * i)}, Detectable: i%3 > 0,
		})
	}
	values := make([]int, cells)
	for i := range cells {
		trace.Variables = append(trace.Variables, traces.Variable{Name: fmt.Sprintf("slots[%d].n", i), Type: "int", Value: "0"})
	}
	for i := range 1000 {
		step := traces.Step{Process: name(i / 5 * 3), File: "wakeup.go", Line: 1 + i%20}
		if cell := i * 7 % cells; i%5 != 2 && i%5 != 3 {
			values[cell]++
			step.Note = fmt.Sprintf("counts slot %d up, as it does from time to time", cell)
			step.Changes = set(trace.Variables[cell].Name, fmt.Sprint(values[cell]-1), fmt.Sprint(values[cell]))
		}
		if i%10 == 0 && i > 0 {
			step.WokenBy = new(i - 6)
		}
		trace.Steps = append(trace.Steps, step)
	}
	trace.LoopStart = new(990)
	return trace
}

// crowded has more processes than fit side by side.
func crowded() *traces.Trace {
	trace := large()
	trace.Steps, trace.LoopStart, trace.Final = trace.Steps[:21], new(15), nil
	return trace
}

var hostileTexts = []string{
	`</script><script>window.pwned=1</script>`, `<img src=x onerror="window.pwned=1">`, `<!--`, `]]>`, `%0A`, `# TODO`,
	`"double" 'single' ` + "`back`", "two\nlines\r\nand\ttab", "\x1b[2J\x07\x00\u009b", "\u202egnp.exe\u2028\uffff", "\xff\xfe",
	strings.Repeat("漢字", 45), strings.Repeat("x", 200), "e\u0301 👩\u200d👩\u200d👧", `end; %%{init: {}}%% #59; <br/> $$x$$ &lt;`,
	"style a:#b", "wrap: x", "From here", "> quoted", "-- ", "#meta", "__proto__", "{{.}}", " ",
}

// hostile has s wherever a model or a saved trace can put text.
func hostile(s string) *traces.Trace {
	other := s + "2"
	return &traces.Trace{
		Model: s, Ref: s, Variant: s, Params: []traces.Param{{Name: s, Value: s}},
		Property: traces.Property{Name: s, Kind: s, Doc: s}, Summary: s,
		Condition: &traces.Condition{Lines: []traces.Line{{File: s, Line: 1, Text: s}}, Values: []traces.Value{{Name: s, Value: s}}},
		Points:    []traces.Point{{Kind: s, Text: s}},
		Processes: []string{s, other},
		Variables: []traces.Variable{{Name: s, Type: "string", Value: s}},
		Steps: []traces.Step{
			{Process: s, File: s, Line: 1, Function: s, Call: s, Mirrors: s, Note: s, Logs: []string{s}, Changes: set(s, s, other), Key: true, Focus: []string{s}},
			{
				Process: other, File: s, Line: 1, Function: s, WokenBy: new(0), Swallows: new(0), Key: true, Focus: []string{s},
				Reads: []traces.Value{{Name: s, Value: s}}, Rewrites: []traces.Value{{Name: s, Value: s}},
				Locals: []traces.Local{{Name: s, Value: s, Stale: &traces.Stale{Variable: s, Now: s}}},
			},
			{Process: s, Incidental: true, Changes: set(s, other, s)},
			{Process: s, Incidental: true},
			{Process: s, Call: s},
		},
		LoopStart: new(2),
		Final: []traces.Standing{
			{Process: s, Status: traces.Blocked, WaitsOn: []string{s, other}, WaitsAt: s, Reads: []traces.Value{{Name: s, Value: s}}},
			{Process: other, Status: traces.Blocked, File: s, Line: 1, Function: s, Call: s, WaitsFor: s, WaitsOn: []string{s}},
		},
		Sources: map[string]string{s: s},
	}
}
