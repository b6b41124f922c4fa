package search_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The models of this file are about what the reduction treats with care: sections under
// several kinds of lock, cells that are dead for a while, and fairness to those who wait.

const sectionsPrelude = `
type locks struct {
	*world
	spin    [2]bool
	slot    [2]int
	writing bool
	reading [3]bool
}

func (l *locks) take(i int)       { model.Atomic(func() { model.Await(func() bool { return !l.spin[i] }); l.spin[i] = true }) }
func (l *locks) takeFairly(i int) { model.Atomic(func() { model.Fairly(); l.take(i) }) }

func (l *locks) write() {
	model.Atomic(func() {
		model.Fairly()
		model.Await(func() bool { return !l.writing && !l.reading[0] && !l.reading[1] && !l.reading[2] })
		l.writing = true
	})
}

func (l *locks) read() {
	model.Atomic(func() {
		model.Fairly()
		model.Await(func() bool { return !l.writing })
		l.reading[model.Self()] = true
	})
}

func until(cell *int, value int) { model.Sleep(func() bool { return *cell == value }) }

func when(cond func() bool, then func()) { model.Atomic(func() { model.Await(cond); then() }) }
`

// scheme is a model that a reduction gets wrong if it lacks one condition. Chance alone
// makes these too seldom.
type scheme struct {
	property  string
	processes []string
}

const served = `Eventually("served", func() bool { return w.y == 2 })`

var schemes = []scheme{
	// What follows a release races with the next holder.
	{`NoSpin("p")`, []string{"l.take(0)\nl.slot[0] = 1\nl.spin[0] = false\nw.x = 1", "l.take(0)\nr = l.slot[0]\nl.spin[0] = false\ncheck(r == 0 || w.x == 1)"}},
	// Two locks in both orders.
	{`NoSpin("p")`, []string{"l.take(0)\nl.take(1)\nl.spin[1] = false\nl.spin[0] = false", "l.take(1)\nl.take(0)\nl.spin[0] = false\nl.spin[1] = false"}},
	// A semaphore that lets both in.
	{`NoSpin("p")`, []string{
		"when(func() bool { return w.x < 2 }, func() { w.x++ })\nw.guarded = 1\nw.guarded = 0",
		"when(func() bool { return w.x < 2 }, func() { w.x++ })\ncheck(w.guarded == 0)",
	}},
	// Either holder keeps the waiter out, but not both together.
	{`NoSpin("p")`, []string{
		"when(func() bool { return !l.writing }, func() { l.spin[0] = true })\nw.own[0] = 1\nw.own[0] = 0\nl.spin[0] = false",
		"when(func() bool { return !l.writing }, func() { l.spin[1] = true })\nw.own[1] = 1\nw.own[1] = 0\nl.spin[1] = false",
		"when(func() bool { return l.spin[0] == l.spin[1] }, func() { l.writing = true })\ncheck(w.own[0] == 0)\nl.writing = false",
	}},
	// A lock without Fairly may starve a waiter, and so may readers a writer.
	{served, []string{"for {\nl.take(0)\nl.spin[0] = false\n}", "l.take(0)\nw.y = 2"}},
	{served, []string{"for {\nl.read()\nl.reading[0] = false\n}", "for {\nl.read()\nl.reading[1] = false\n}", "l.write()\nw.y = 2"}},
	// One cell takes over from another in keeping a waiter out.
	{served, []string{
		"for {\nw.x = 1\nuntil(&w.guarded, 1)\nw.x = 0\nw.guarded = 0\nuntil(&w.guarded, 2)\n}",
		"for {\nw.owned = 1\nif w.x == 0 {\nw.y = 2\n}\nw.guarded = 1\nuntil(&w.guarded, 0)\nw.owned = 0\nw.guarded = 2\n}",
		"model.Atomic(func() {\nmodel.Fairly()\nwhen(func() bool { return w.x == 1 && w.owned == 0 }, func() { w.y = 2 })\n})",
	}},
	// Steps that commute meet the goal in one order only.
	{`Eventually("p", func() bool { return w.y == 2 || w.x == 1 && w.owned == 0 })`, []string{
		"for range 6 {\nw.own[0] = 1\n}\nw.x = 1", "w.owned = 1\nif w.x == 0 {\nw.y = 2\n}",
	}},
	// A process is at a Fairly step only while it is not possible, and leaves by another, or by a restart.
	{served, []string{
		"for {\nw.x = 1\nif w.guarded == 0 {\nw.y = 2\n}\nuntil(&w.guarded, 2)\nw.x = 0\nw.guarded = 0\n}",
		"for {\nuntil(&w.guarded, 0)\nw.guarded = 1\nw.dodge()\nw.guarded = 2\n}",
	}},
	{served, []string{
		"for {\nw.x = 1\nif w.guarded == 0 {\nw.y = 2\n}\nmodel.Restart(1)\nw.x = 0\nw.guarded = 0\n}",
		"until(&w.guarded, 0)\nw.guarded = 1\nmodel.Atomic(func() {\nmodel.Fairly()\nwhen(func() bool { return w.x == 0 }, func() { w.y = 2 })\n})",
	}},
	// A claim is false only in the middle of a section.
	{`Always("p", func() bool { return w.guarded != 2 })`, []string{"l.write()\nw.guarded = 2\nw.guarded = 0\nl.writing = false", "l.read()\nl.reading[1] = false"}},
	// Or only while two processes are in the middle of something.
	{`Always("p", func() bool { return w.x+w.y != 2 })`, []string{"w.x = 1\nw.x = 0", "w.y = 1\nw.y = 0"}},
	// A trap lies behind a value that is there only for a moment.
	{`NoSpin("p")`, []string{"w.x = 1\nw.x = 0", "w.own[1] = 1\nif w.x == 1 {\nmodel.Unchecked(\"f\", \"unknown\")\n}"}},
	// Two waits look at each other's flag only once a third process has written.
	{`Always("p", func() bool { return l.slot[0]+l.slot[1] != 2 })`, []string{
		"w.own[0] = 1\nmodel.Await(func() bool { return w.x == 0 || w.own[1] == 0 })\nif w.x == 1 {\nl.slot[0] = 1\n}",
		"w.own[1] = 1\nmodel.Await(func() bool { return w.x == 0 || w.own[0] == 0 })\nif w.x == 1 {\nl.slot[1] = 1\n}",
		"w.x = 1",
	}},
	// The only pause of a loop is in the middle of an edge.
	{`NoSpin("p")`, []string{"for {\nw.own[0] = 1\nmodel.Pause()\nw.own[0] = 0\n}"}},
	// A cell is read only on a rare branch.
	{`NoSpin("p")`, []string{"for {\nw.x = model.Choose(3)\nfor r = 0; r < 7 && model.Choose(4) == 0; r++ {\n}\nif r == 7 {\ncheck(w.x != 2)\n}\n}"}},
}

func seededSections(seed int) string {
	g := &generator{below: rand.New(rand.NewPCG(uint64(seed), 1)).IntN}
	var s scheme
	if turn := seed / 3 % (3 * len(schemes)); turn < len(schemes) {
		s = schemes[turn]
		g.processes = len(s.processes)
	} else {
		s = g.sections()
	}
	text := "w := &world{}\nl := &locks{world: w}\ncheck := properties.Assertion(\"check\")\n_, _ = l, check\n"
	for i, body := range s.processes {
		g.self = i
		if seed >= 9*len(schemes) && g.below(3) == 0 {
			body = g.assignment("") + "\n" + body
		}
		text += "model.Process(\"p\", func() {\nr := 0\n_ = r\n" + body + "\n})\n"
	}
	return text + "properties." + s.property + "\n"
}

func (g *generator) sections() (s scheme) {
	g.processes = 2 + g.below(2)
	for g.self = range g.processes {
		var body string
		for range 1 + g.below(4-g.processes+1) {
			body += g.section(1) + "\n"
		}
		if g.below(2) == 0 {
			body = "for {\n" + body + "}"
		}
		s.processes = append(s.processes, body)
	}
	s.property = fmt.Sprintf(g.property(), "p")
	if g.below(3) == 0 {
		g.self = 0
		s.processes[0], s.property = g.section(1)+"\nw.y = 2", served
	}
	return s
}

// section returns a few accesses under a lock, which mostly keep to what it guards.
func (g *generator) section(depth int) string {
	i := g.below(2)
	kinds := [][3]string{
		{"l.takeFairly(#)", "l.slot[#]", "l.spin[#] = false"},
		{"l.takeFairly(r % 2)\nheld := r % 2", "l.slot[held]", "l.spin[held] = false"},
		{"l.take(#)", "l.slot[#]", "l.spin[#] = false"},
		{"l.write()", "w.guarded", "l.writing = false"},
		{"l.write()", "w.guarded", "l.writing = false"},
		{"l.read()", "", "l.reading[model.Self()] = false"},
		{"l.read()", "", "l.reading[model.Self()] = false"},
		{"", "", "w.own[model.Self()] = r"}, // no lock, and a write so that a loop of it has a step
	}
	kind := kinds[g.below(len(kinds))]
	inside := "r = w.guarded\ncheck(r == w.guarded)\n"
	if kind[1] != "" || kind[0] == "" {
		inside = g.block(1+g.below(2), 0, kind[1])
	}
	if depth > 0 && g.below(5) == 0 {
		inside += g.section(depth-1) + "\n"
	}
	return strings.ReplaceAll("{\n"+kind[0]+"\n"+inside+kind[2]+"\n}", "#", fmt.Sprint(i))
}
