package profile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/vocab"
	"github.com/mc/mc/checker/internal/walk"
)

// Stretch is some lines of a function, and the share of the states in which a process
// stands there and can go on.
type Stretch struct {
	File, Function string
	From, To       int
	Share          float64
}

// Local is a private variable, and how many values it has in the sample.
type Local struct {
	Name, Function, Process string
	Values                  int
}

// tally counts the sampled states in which something is so.
type tally struct {
	Stretch
	states, last int
}

func (t *tally) count(state, line int) {
	if t.states == 0 || t.last != state {
		t.states, t.last = t.states+1, state
	}
	t.From, t.To = min(cmp.Or(t.From, line), line), max(t.To, line)
}

// sampleReader collects what the processes do in the sampled states.
type sampleReader struct {
	lines, sections map[Stretch]*tally
	locals          map[Local]map[string]bool
	steps           map[string]float64
	total           float64
}

func (c *Census) readSample(p *Profile) {
	s := sampleReader{lines: map[Stretch]*tally{}, sections: map[Stretch]*tally{}, locals: map[Local]map[string]bool{}, steps: map[string]float64{}}
	machine, slots := c.sys.NewMachine(c.variable, false), make([]interp.Write, len(c.slots))
	for number, hash := range c.sampled.hashes {
		for i, code := range c.sample[hash] {
			slots[i] = interp.Write{Slot: c.slots[i].Number, Value: c.slots[i].Encodings[code]}
		}
		run := walk.From(c.sys, machine, c.sys.NewPlain(slots))
		for process := range c.sys.Processes {
			s.read(run, number, process)
		}
	}
	p.Lines, p.Sections, p.Steps = shares(s.lines, len(c.sample)), shares(s.sections, len(c.sample)), s.steps
	p.Sections = slices.DeleteFunc(p.Sections, func(section Stretch) bool { return section.From == section.To })
	for name := range p.Steps {
		p.Steps[name] /= s.total
	}
	for local, values := range s.locals {
		local.Values = len(values)
		p.Locals = append(p.Locals, local)
	}
	slices.SortFunc(p.Locals, func(a, b Local) int {
		return cmp.Or(b.Values-a.Values, cmp.Compare(a.Process, b.Process), cmp.Compare(a.Function, b.Function), cmp.Compare(a.Name, b.Name))
	})
}

// read passes over a process that cannot be looked at: the search reports such faults.
func (s *sampleReader) read(run *walk.Run, number, process int) {
	name := family(run.Sys.Processes[process].Name)
	stack, _ := run.Machine.Stack(run.State, process)
	statics, _ := run.Machine.Statics(run.State, process)
	if len(stack) == 0 {
		return
	}
	at := stack[0]
	for _, frame := range stack {
		if !frame.Library {
			at = frame
		}
		for _, local := range frame.Locals {
			s.holds(Local{Name: local.Name, Function: frame.Function, Process: name}, local.Value)
		}
	}
	for _, static := range statics {
		s.holds(Local{Name: static.Name, Process: name}, static.Value)
	}
	possible, waits := 0, false
	for _, outcome := range run.Outcomes(process) {
		if outcome.Possible() {
			possible, waits = possible+1, waits || outcome.Flags&(vocab.Waited|vocab.Optional) != 0
		}
	}
	if possible == 0 {
		return
	}
	s.steps[name], s.total = s.steps[name]+float64(possible), s.total+float64(possible)
	place := Stretch{File: at.Position.Filename, Function: at.Function}
	if !waits {
		tallyOf(s.sections, place).count(number, at.Position.Line)
	}
	place.From = at.Position.Line
	tallyOf(s.lines, place).count(number, at.Position.Line)
}

func (s *sampleReader) holds(local Local, value string) {
	// What a pointer leads to is shown with it, and may be shared.
	if strings.HasPrefix(value, "&") {
		return
	}
	if s.locals[local] == nil {
		s.locals[local] = map[string]bool{}
	}
	s.locals[local][value] = true
}

func tallyOf(tallies map[Stretch]*tally, place Stretch) *tally {
	if tallies[place] == nil {
		tallies[place] = &tally{Stretch: place}
	}
	return tallies[place]
}

func shares(tallies map[Stretch]*tally, states int) (list []Stretch) {
	for t := range maps.Values(tallies) {
		t.Share = float64(t.states) / float64(states)
		list = append(list, t.Stretch)
	}
	slices.SortFunc(list, func(a, b Stretch) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.File, b.File), a.From-b.From, cmp.Compare(a.Function, b.Function))
	})
	return list
}
