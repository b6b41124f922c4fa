package search_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes a random model. Most accesses keep to a discipline (own
// variables, or shared ones under their lock), so that there is something to
// reduce; a few break it, so that a careless reduction goes wrong.
type generator struct {
	// below returns a number in 0..n-1.
	below     func(n int) int
	processes int
	self      int
}

const modelPrelude = `package random

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

type world struct {
	x, y, guarded, owned, readers int
	own                           [3]int
	locked                        bool
	owner                         int
	queue                         []*int
}

func (w *world) lock()       { model.Atomic(func() { model.Await(func() bool { return !w.locked }); w.locked = true }) }
func (w *world) lockFairly() { model.Atomic(func() { model.Fairly(); w.lock() }) }

func (w *world) tryLock() (got bool) {
	model.Atomic(func() {
		if got = !w.locked; got {
			w.locked = true
		}
	})
	return got
}

func (w *world) writeLock() {
	model.Atomic(func() {
		model.Await(func() bool { return w.owner == 0 && w.readers == 0 })
		w.owner = 1 + int(model.Self())
	})
}

func (w *world) readLock() {
	model.Atomic(func() {
		model.Await(func() bool { return w.owner == 0 })
		w.readers |= 1 << model.Self()
	})
}

func (w *world) readUnlock() { model.Atomic(func() { w.readers &^= 1 << model.Self() }) }

// dodge waits for x, fairly, but may give up while x is set.
func (w *world) dodge() {
	model.Atomic(func() {
		if model.Choose(2) == 0 {
			model.Fairly()
			model.Await(func() bool { return w.x == 0 })
			w.y = 2
		} else {
			model.Sleep(func() bool { return w.x != 0 })
		}
	})
}

func (w *world) push(v int) {
	model.Atomic(func() {
		model.Sleep(func() bool { return len(w.queue) < 2 })
		w.queue = append(w.queue, &v)
	})
}

func (w *world) pop() (v *int) {
	model.Atomic(func() {
		model.Sleep(func() bool { return len(w.queue) > 0 })
		v, w.queue = w.queue[0], w.queue[1:]
	})
	return v
}
`

// batchSource returns one file that holds the models, chosen by the parameter n.
func batchSource(bodies []string) string {
	var text strings.Builder
	text.WriteString(modelPrelude + sectionsPrelude + "\nfunc Model() {\n\tswitch model.Int(\"n\", 0, \"\") {\n")
	for i := range bodies {
		fmt.Fprintf(&text, "\tcase %d:\n\t\tmodel%d()\n", i, i)
	}
	text.WriteString("\t}\n}\n")
	for i, body := range bodies {
		fmt.Fprintf(&text, "\nfunc model%d() {\n%s}\n", i, body)
	}
	return text.String()
}

func seededModel(seed int) string {
	if seed%3 == 2 {
		return seededSections(seed)
	}
	return (&generator{below: rand.New(rand.NewPCG(uint64(seed), 0)).IntN}).model()
}

func (g *generator) pick(options ...string) string { return options[g.below(len(options))] }

func (g *generator) model() string {
	g.processes = 2 + g.below(5)/3
	text := "w := &world{}\ncheck := properties.Assertion(\"check\")\n_, _ = w, check\n"
	race := g.below(4 * len(nearMisses))
	if race == len(nearMisses) {
		// Twins run the very same code, so only their numbers tell their positions apart.
		g.self, g.processes = 2, 3
		body := strings.NewReplacer("model.Restart", "_ = model.ID", "model.Interrupt", "_ = max", "own[2]", "own[model.Self()]").Replace(g.block(3, 1, ""))
		text += "for range 3 {\nmodel.Process(\"twin\", func() {\nr := 0\n_ = r\n" + body + "})\n}\n"
		return text + "properties." + fmt.Sprintf(g.property(), "p") + "\n"
	}
	for g.self = range g.processes {
		body := g.block(1+g.below(4), 2, "")
		if race < len(nearMisses) && g.self < 2 {
			body = g.block(g.below(2), 1, "") + nearMisses[race][g.self] + "\n"
		}
		switch g.below(8) {
		case 0, 1:
			body = "for {\n" + body + g.pick(g.wait(), g.assignment("")) + "\n}\n"
		case 2:
			body = "defer func() {\nrecover()\n" + g.assignment("") + "\n}()\n" + body
		}
		text += "model.Process(\"p\", func() {\nr := 0\n_ = r\n" + body + "})\n"
	}
	if strings.Contains(text, "dodge") {
		text += "properties.Eventually(\"served\", func() bool { return w.y == 2 })\n"
	}
	for i := range 1 + g.below(3) {
		text += "properties." + fmt.Sprintf(g.property(), fmt.Sprint("p", i)) + "\n"
	}
	return text
}

func (g *generator) property() string {
	condition := func() string { return "func() bool { return " + g.claim() + " }" }
	switch kind := g.pick("Always", "AtRest", "AtRest", "Sometimes", "Eventually", "LeadsTo", "Settles", "Recoverable", "NeverStuck", "NoSpin"); kind {
	case "LeadsTo":
		return kind + "(%q, " + condition() + ", " + condition() + ")"
	case "NeverStuck", "NoSpin":
		return kind + "(%q)"
	default:
		return kind + "(%q, " + condition() + ")"
	}
}

func (g *generator) anyVariable() string {
	return g.pick("w.x", "w.x", "w.y", "w.guarded", "w.owned", fmt.Sprintf("w.own[%d]", g.below(g.processes)))
}

func (g *generator) comparison(left string) string {
	return fmt.Sprintf("%s %s %d", left, g.pick("==", "!="), g.below(3))
}

func (g *generator) claim() string {
	if g.below(2) == 0 {
		return g.comparison(g.anyVariable()) + g.pick(" || ", " && ") + g.comparison(g.anyVariable())
	}
	return g.comparison(g.anyVariable())
}

// variable returns one that the process may use, given the one that its lock guards.
func (g *generator) variable(guarded string) string {
	switch n := g.below(12); {
	case n == 0:
		return g.anyVariable()
	case guarded != "" && n < 10:
		return guarded
	case n < 5:
		return fmt.Sprintf("w.own[%d]", g.self)
	}
	return g.pick("w.x", "w.y")
}

func (g *generator) assignment(guarded string) string {
	v := g.variable(guarded)
	return v + " = " + g.pick("1", "2", "0", "r", "("+v+" + 1) % 3", g.variable(guarded))
}

func (g *generator) wait() string {
	condition := "(func() bool { return " + g.comparison(g.pick("w.x", "w.y", g.anyVariable())) + " })"
	return g.pick("model.Await", "model.Sleep", "model.Sleep", "model.Nap", "model.Poll") + condition
}

// nearMisses are races between two processes that show only in the middle of a run
// of steps that otherwise look mergeable. Chance alone makes them too seldom.
var nearMisses = [][2]string{
	{"check(w.own[0] != 2)\nw.own[0] = 2\nw.own[0] = 0", "model.Restart(0)"},
	{"defer func() { recover(); check(r != 7) }()\nw.own[0] = 1\nr = 7\nw.own[0] = 0\nr = 0", "model.Interrupt(0, 1)"},
	{"w.y = 0\nw.y = 2\nw.y = 0", "w.own[1] = 1\nmodel.Sleep(func() bool { return w.y == 2 })\ncheck(false)"},
	{"w.lock()\nw.guarded = 2\nw.guarded = 0\nw.locked = false", "w.locked = false\nw.lock()\ncheck(w.guarded != 2)"},
	{"for {\nw.x = 1\nw.x = 0\n}", "for {\nw.own[1] = 0\nw.dodge()\n}"},
	{"w.x = 0\nw.x = 2\nw.x = 0", "w.own[1] = 1\nw.own[1] = 0\ncheck(w.x != 2)"},
}

func (g *generator) block(statements, depth int, guarded string) (text string) {
	for range statements {
		text += g.statement(depth, guarded) + "\n"
	}
	return text
}

func (g *generator) statement(depth int, guarded string) string {
	inner := func(guarded string) string { return g.block(1+g.below(3), depth-1, guarded) }
	other := (g.self + 1 + g.below(g.processes-1)) % g.processes
	switch n := g.below(40); {
	case n < 10:
		return g.assignment(guarded)
	case n < 12:
		return "r = " + g.variable(guarded)
	case n < 15:
		return "check(" + g.variable(guarded) + " != 2 || r == 1)"
	case n < 18:
		return g.wait()
	case n < 20:
		return g.pick("model.Maybe()", "r = model.Choose(2)")
	case n == 20:
		return g.pick("w.push(r)", "r = *w.pop()", "w.push(1)", "*w.pop() = 2")
	case n == 21:
		return g.pick("w.locked = false", "w.owner = 0", "model.Assert("+g.variable(guarded)+" != 2, \"two\")")
	case n == 22:
		return fmt.Sprintf(g.pick("model.Restart(%d)", "model.Restart(%d)", "model.Interrupt(%d, 1)"), other)
	case depth == 0:
		return g.assignment(guarded)
	case n < 27:
		return "if " + g.comparison(g.pick("r", g.variable(guarded), g.variable(guarded))) + " {\n" + inner(guarded) + "}"
	case n < 29:
		return "model.Atomic(func() {\n" + g.pick("", "", "model.Fairly()\n") + inner(guarded) + "})"
	case guarded != "":
		return g.assignment(guarded)
	case n < 34:
		return g.pick("w.lock()\n", "w.lockFairly()\n") + inner("w.guarded") + "w.locked = false"
	case n == 34:
		return "if w.tryLock() {\n" + inner("w.guarded") + "w.locked = false\n} else {\n" + inner("") + "}"
	case n < 38:
		return "w.writeLock()\n" + inner("w.owned") + "w.owner = 0"
	}
	return "w.readLock()\nr = w.owned\ncheck(r == w.owned)\nw.readUnlock()"
}
