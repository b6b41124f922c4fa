package checker_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

// The message that blocks the server is private, so nothing shared leads back to it.
func TestABlockedProcessIsFollowedBackToItsTurn(t *testing.T) {
	trace := storyOf(t, `
		model.Process("server", func() {
			for _, message := range []string{"PING", "PING", "STOP", "PING"} {
				received++
				model.Note("receives %s", message)
				handle(message)
			}
		})
		model.Process("user", func() { model.Maybe(); idle = true })
	}

	var received, chores int
	var idle bool

	func handle(message string) {
		for range 3 {
			chores++
		}
		if message == "STOP" {
			drain()
		}
	}

	func drain() {
		model.Await(is(&idle))`)
	wantText(t, told(t, trace, traces.Story, traces.Options{}),
		"server is still at what it took up in step 18: it is blocked in handle > drain.", "18* server")
}

// The fault is only a flag, which the victim finds some steps later.
func TestASignalIsAFault(t *testing.T) {
	trace := storyOf(t, `
		var signalled, promised, kept, gone bool
		check := func() {
			if signalled {
				panic("terminated")
			}
		}
		model.Process("worker", func() {
			defer func() { recover(); gone = true }()
			check()
			promised = true
			check()
			kept = true
		})
		model.Process("administrator", func() { model.Atomic(func() { model.Maybe(); signalled = true }) })
		properties.AtRest("kept", func() bool { return !gone || promised == kept })`)
	wantText(t, told(t, trace, traces.Story, traces.Options{}), "The fault in step 3 strikes worker after its step 2.")
}

// Only the first of many looks comes too early.
func TestARaceIsFoundBehindLaterReads(t *testing.T) {
	trace := storyOf(t, `
		var ready, skipped, done bool
		model.Process("reader", func() {
			if !ready {
				skipped = true
			}
			for range 5 {
				_ = ready
			}
			done = true
		})
		model.Process("writer", func() { ready = true })
		properties.Always("served", func() bool { return !ready || !skipped || !done })`)
	wantText(t, told(t, trace, traces.Story, traces.Options{}), "A race: in step 1 reader reads ready as false, before writer sets it to true")
}

func TestALibrarysObjectsGoByTheirOwnNames(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod": "module named\n\ngo 1.26\n",
		"locks/locks.go": `//mc:library
package locks

type lock struct {
	name string
	held bool
}

var all []*lock
var flags []*bool

func New(name string) { all = append(all, &lock{name: name}) }

func NewAt(place *int) {
	l := &struct {
		name *int
		held bool
	}{name: place}
	flags = append(flags, &l.held)
}

func TakeAll() { all[0].held, all[1].held, *flags[0] = true, true, true }
`,
		"model.go": `package named

import (
	"github.com/mc/mc/model"
	"named/locks"
)

var slots [2]struct{ mutex int }

func Model() {
	locks.New("WorkerLock")
	locks.New("stream lock 1")
	locks.NewAt(&slots[1].mutex)
	model.Process("p", func() { locks.TakeAll(); model.Pause(); model.Assert(false, "ends") })
}
`,
	} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	trace := firstTrace(t, searchWith(t, loadRef(t, dir), checker.Options{}))
	wantText(t, told(t, trace, traces.Story, traces.Options{Verbose: true}),
		"WorkerLock.held: false -> true", "(stream lock 1).held: false -> true", "slots[1].mutex.held: false -> true", "not: all[0].held:")
}

// The worker's notice is lost only while its leader does not listen yet.
func TestAFaultThatComesTooEarly(t *testing.T) {
	trace := storyOf(t, `
		var listening, told, gone, never bool
		worker := model.Process("worker", func() {
			defer func() {
				recover()
				model.Atomic(func() { told, gone = listening, true })
			}()
			model.Sleep(is(&never))
		})
		model.Process("leader", func() { listening = true })
		model.Process("fault", func() { model.Atomic(func() { model.Maybe(); model.Interrupt(worker, "fails") }) })
		properties.AtRest("heard", func() bool { return told == gone })`)
	wantText(t, told(t, trace, traces.Story, traces.Options{}), "The fault in step 1 strikes worker before leader takes step 3.")
}
