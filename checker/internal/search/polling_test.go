package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/checker/internal/vocab"
)

// pollingModel writes a model in which one or two processes poll under a lock, and
// another changes what they look for. It has two readings. In one, each SLEEP is a
// Poll and MEMORY is a static. In the other they are what a modeller would write by
// hand: an Await for what the loop tests, and a local variable.
func pollingModel(seed int) (polling, byHand string) {
	random := rand.New(rand.NewPCG(uint64(seed), 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	text := "w := &world{}\nmemory := model.NewStatic(\"memory\", 0)\n_ = memory\n" +
		"model.Guard(&w.guarded, \"the lock\", func(bool) bool { return w.locked })\n"
	for p := range 1 + random.IntN(2) {
		latch, wanted := fmt.Sprintf("w.own[%d]", p), 1+random.IntN(2)
		sleep := fmt.Sprintf("SLEEP(func() bool { return %s == 1 OR(%d) })", latch, wanted)
		sleep = pick(sleep+"\n"+latch+" = 0", "model.Atomic(func() {\n"+sleep+"\n"+latch+" = 0\n})", sleep+"\n"+sleep+"\n"+latch+" = 0")
		text += fmt.Sprintf("model.Process(\"poller\", func() {\nlocal := 0\n_ = local\nfor {\n%s\nMEMORY = w.guarded\nw.locked = false\nif MEMORY == %d {\nbreak\n}\n%s\n}\n%s\n})\n",
			pick("w.lock()", "w.lockFairly()"), wanted, sleep, pick("w.y = 1", "w.y = MEMORY", "w.lock()\nw.guarded = 0\nw.locked = false"))
	}
	body := ""
	for range 1 + random.IntN(4) {
		body += pick("w.lock()\nw.guarded = 1\nw.locked = false", "w.lock()\nw.guarded = 2\nw.locked = false", "w.lock()\nw.guarded = 0\nw.locked = false",
			"w.own[0] = 1", "model.Maybe()", "w.x = 1", "model.Sleep(func() bool { return w.y != 0 })", pick("w.lock()", "model.Nap(func() bool { return w.y != 0 })"),
			pick("w.x = 0", "w.x = 2", "if w.y == 1 {\nmodel.Unchecked(\"f\", \"unknown\")\n}")) + "\n"
	}
	text += "model.Process(\"other\", func() {\n" + fmt.Sprintf(pick("%s", "%s", "for {\nw.own[2] = 0\n%s}\n"), body) + "})\n" + `
		properties.AtRest("rested", func() bool { return w.x == 0 || w.y != 0 })
		properties.Always("small", func() bool { return w.y < 2 })
		properties.NeverStuck("unstuck")
		properties.Recoverable("recovers", func() bool { return w.y != 0 })
		properties.Settles("settles", func() bool { return w.x == 0 || w.y != 0 })
		properties.NoSpin("calm")
	`
	polling = strings.NewReplacer("SLEEP", "model.Poll", " OR(1)", "", " OR(2)", "", "MEMORY", "*memory.Get()").Replace(text)
	byHand = strings.NewReplacer("SLEEP", "model.Await", "OR(1)", "|| w.guarded == 1", "OR(2)", "|| w.guarded == 2", "MEMORY", "local", "return w.locked }", "return true }").Replace(text)
	return polling, byHand
}

func TestPollsAgreeWithWaitsWrittenByHand(t *testing.T) {
	t.Parallel()
	const most = 1500
	var bodies []string
	for seed := *firstSeed; seed < *firstSeed+*models/10; seed++ {
		polling, byHand := pollingModel(seed)
		bodies = append(bodies, polling, byHand)
	}
	systems, err := setUpBodies(t.TempDir(), bodies...)
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[string]bool{}
	for i := 0; i < len(systems); i += 2 {
		ref, err := explore(systems[i], most)
		byHand, errByHand := explore(systems[i+1], most)
		if err != nil || errByHand != nil {
			t.Fatalf("%v, %v\n%s", err, errByHand, bodies[i])
		}
		if ref == nil || byHand == nil {
			continue
		}
		for _, config := range append(reductions(ref.sys, i/2), everything(ref.sys)) {
			if _, err := agrees(ref, config); err != nil {
				t.Fatalf("reduce=%v, properties %v: %v\n%s", config.Reduce, config.Properties, err, bodies[i])
			}
		}
		for property, p := range ref.sys.Properties {
			// A poller that meets a held lock must queue for it, which a waiter need not, so fair runs differ.
			if got, want := ref.judge(property).verdict, byHand.judge(property).verdict; got != want && p.Kind != vocab.Settles {
				t.Errorf("%s has verdict %d, but %d by hand\n%s", p.Name, got, want, bodies[i])
			}
			verdicts[fmt.Sprint(p.Name, ref.judge(property).verdict)] = true
		}
	}
	if i := slices.IndexFunc([]string{"rested", "unstuck", "deadlock"}, func(name string) bool { return !verdicts[name+"1"] || !verdicts[name+"2"] }); i >= 0 {
		t.Errorf("not every property both held and failed: %v", verdicts)
	}
}
