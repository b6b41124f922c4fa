package explain

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// lookahead is how far past the first unexplained event another may be matched.
const lookahead = 64

// A position is how far a run has got through the events.
//
// A real process writes a line some time after the step that causes it, and before
// its next one. So a step's lines wait in pending, and hold their process, until the
// events that the log puts first have been matched.
type position struct {
	// Every event before next is explained, and so are those in ahead.
	next  int
	ahead []int
	// These are by process. pids holds the real process that each now stands for, and
	// slow whether its last line told of a long wait.
	pids    map[int]int
	slow    map[int]bool
	pending map[int][]string
	names   map[hole]string
}

func (p position) clone() position {
	return position{p.next, slices.Clone(p.ahead), maps.Clone(p.pids), maps.Clone(p.slow), maps.Clone(p.pending), maps.Clone(p.names)}
}

func (p position) explained(i int) bool { return i < p.next || slices.Contains(p.ahead, i) }

func (p *position) explain(i int) {
	p.ahead = append(p.ahead, i)
	slices.Sort(p.ahead)
	for len(p.ahead) > 0 && p.ahead[0] == p.next {
		p.next, p.ahead = p.next+1, p.ahead[1:]
	}
}

// A match pairs a model's line with an event.
type match struct {
	line   *line
	writer int
	event  int
}

// A move is one way to go on after a step.
type move struct {
	to      int
	matches []match
}

type moveKey struct {
	at, process int
	lines       string
}

// A watcher is the checker.Watcher for a list of events. It numbers positions as
// the search meets them.
type watcher struct {
	events []event
	// last is the index of each PID's last event, and workers holds the PIDs that have a start.
	last    map[int]int
	workers map[int]bool

	positions []position
	numbers   map[string]int
	moves     map[moveKey][]move
	lines     map[string]*line
	// furthest is the greatest next of any position.
	furthest int
}

func newWatcher(events []event) *watcher {
	w := &watcher{
		events: events, last: map[int]int{}, workers: map[int]bool{},
		numbers: map[string]int{}, moves: map[moveKey][]move{}, lines: map[string]*line{},
	}
	for i, e := range events {
		w.last[e.pid] = i
		w.workers[e.pid] = w.workers[e.pid] || e.start
	}
	w.number(position{pids: map[int]int{}, slow: map[int]bool{}, pending: map[int][]string{}, names: map[hole]string{}})
	return w
}

func (w *watcher) number(p position) int {
	key := fmt.Sprintf("%d %v %v %v %q %q", p.next, p.ahead, p.pids, p.slow, fmt.Sprint(p.pending), p.names) // fmt sorts maps
	n, ok := w.numbers[key]
	if !ok {
		n = len(w.positions)
		w.numbers[key], w.positions, w.furthest = n, append(w.positions, p), max(w.furthest, p.next)
	}
	return n
}

func (w *watcher) line(text string) *line {
	if w.lines[text] == nil {
		w.lines[text] = parseLine(text)
	}
	return w.lines[text]
}

// Progress implements checker.Watcher.
func (w *watcher) Progress(at int) (n int, done bool) {
	n = w.positions[at].next
	return n, n == len(w.events)
}

// Holds implements checker.Watcher.
func (w *watcher) Holds(at, process int) bool { return len(w.positions[at].pending[process]) > 0 }

// Rested implements checker.Watcher.
func (w *watcher) Rested(at int) int {
	p := w.positions[at]
	if p.next == len(w.events) || w.events[p.next].silence == 0 || len(p.pending) > 0 {
		return at
	}
	p = p.clone()
	p.explain(p.next)
	return w.number(p)
}

// Wrote implements checker.Watcher.
func (w *watcher) Wrote(at, process int, lines []string) (next []int) {
	for _, m := range w.movesAfter(at, process, lines) {
		next = append(next, m.to)
	}
	return next
}

func (w *watcher) movesAfter(at, process int, lines []string) []move {
	key := moveKey{at, process, strings.Join(lines, "\n")}
	moves, known := w.moves[key]
	if known {
		return moves
	}
	p := w.positions[at].clone()
	for _, text := range lines {
		writer := process
		if named := w.line(text).writer; named >= 0 {
			writer = named
		}
		p.pending[writer] = append(slices.Clip(p.pending[writer]), text)
	}
	w.settle(p, nil, map[int]bool{}, &moves)
	w.moves[key] = moves
	return moves
}

// settle finds each way to match or pass over the pending lines, best first. A line
// may stay pending only if an event that is not yet due could be its match.
func (w *watcher) settle(p position, matches []match, seen map[int]bool, moves *[]move) {
	n := w.number(p)
	if seen[n] {
		return
	}
	seen[n] = true
	mayStay := true
	for _, writer := range slices.Sorted(maps.Keys(p.pending)) {
		if p.next == len(w.events) {
			break // the other lines come after the end of the log
		}
		l := w.line(p.pending[writer][0])
		due, later := w.candidates(p, l, writer)
		silent := l.presence == afterSlow && !p.slow[writer]
		for _, i := range due {
			if q, ok := w.bind(p, l, writer, i); ok && !silent {
				w.settle(q, append(slices.Clip(matches), match{l, writer, i}), seen, moves)
			}
		}
		if silent || l.presence == bySetting || l.presence == ifSlow {
			w.settle(p.without(writer), matches, seen, moves)
		}
		mayStay = mayStay && later && !silent
	}
	if mayStay {
		*moves = append(*moves, move{n, matches})
	}
}

// without drops a process's first pending line.
func (p position) without(writer int) position {
	q := p.clone()
	if q.pending[writer] = q.pending[writer][1:]; len(q.pending[writer]) == 0 {
		delete(q.pending, writer)
	}
	delete(q.slow, writer)
	return q
}

// candidates returns the events that the line could be and that nothing unexplained
// precedes, and whether it could also be a later one.
func (w *watcher) candidates(p position, l *line, writer int) (due []int, later bool) {
	var open []*event
	for i := p.next; i < min(p.next+lookahead, len(w.events)) && w.events[i].silence == 0; i++ {
		if p.explained(i) {
			continue
		}
		e := &w.events[i]
		if values, ok := l.fill(e); ok && w.mayWrite(p, writer, e) && namesAgree(p, l, values) {
			if slices.ContainsFunc(open, func(a *event) bool { return precedes(a, e) }) {
				later = later || !slices.ContainsFunc(open, func(a *event) bool { return e.pid != 0 && a.pid == e.pid })
			} else {
				due = append(due, i)
			}
		}
		open = append(open, e)
	}
	return due, later
}

// mayWrite reports whether a model's process can stand for the event's writer. It
// takes on a new PID only when the one before has no lines left.
func (w *watcher) mayWrite(p position, process int, e *event) bool {
	return e.pid == 0 || p.pids[process] == e.pid || w.mayBecome(p, process, e.pid)
}

func (w *watcher) mayBecome(p position, process, pid int) bool {
	if last, hasLines := w.last[p.pids[process]]; p.pids[process] != 0 && hasLines && !p.explained(last) {
		return false
	}
	for _, taken := range p.pids {
		if taken == pid {
			return false
		}
	}
	return true
}

// namesAgree reports whether each name stands for one text, and each text for one name of its kind.
func namesAgree(p position, l *line, values []string) bool {
	for i, h := range l.holes {
		for other, value := range p.names {
			if other.kind == h.kind && (other.key == h.key) != (value == values[i]) {
				return false
			}
		}
	}
	return true
}

// bind matches a process's first pending line with event i.
func (w *watcher) bind(p position, l *line, writer, i int) (position, bool) {
	e, q := &w.events[i], p.without(writer)
	if e.pid != 0 {
		q.pids[writer] = e.pid
	}
	values, _ := l.fill(e)
	for n, h := range l.holes {
		switch h.kind {
		case anyText:
		case pidOf:
			process, _ := strconv.Atoi(h.key)
			pid, _ := strconv.Atoi(values[n])
			// A worker is known from its first line; a session may be known only by being named.
			if q.pids[process] != pid && (w.workers[pid] || w.workers[q.pids[process]] || !w.mayBecome(q, process, pid)) {
				return q, false
			}
			q.pids[process] = pid
		default:
			q.names[h] = values[n]
		}
	}
	if l.presence == ifSlow {
		q.slow[writer] = true
	}
	q.explain(i)
	return q, true
}
