package health

import (
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/internal/postgres/history"
)

// A subscription is what is known of one. Those of different databases may share a name.
type subscription struct {
	name string
	track
	// led is true once one of its leaders has been seen. Before that, implied is a line
	// of another of its workers, which shows that it has one.
	led     bool
	implied *history.Entry
	// wait is set while it is owed a worker.
	wait *Wait
	// disabled and dropped are the lines that say so. again is an ENABLE that came before the worker had seen the DISABLE.
	disabled, dropped, again *history.Entry
	// refreshed is the last command that may have removed tables.
	refreshed *history.Entry
	// lastStart is that of its last leader in this life of the server.
	lastStart *history.Entry
	// late is its last wait that was long, and doubtful its last that the log cannot explain.
	late, doubtful *Wait

	tables  []*table
	byTable map[string][]*table
	// refusals are the launches of sync workers that found no slot.
	refusals refusals
}

type table struct {
	name string
	track
	// ended is the last line of its last worker.
	ended *history.Entry
}

// A tracker replays a log's entries.
type tracker struct {
	log    *history.Log
	settle time.Duration

	all   []*subscription
	named map[string][]*subscription
	// unnamed has the failures of workers that no line names, until a start shows whose they were.
	unnamed  []*unnamed
	launcher track
	// refusals are the launcher's, or those of a leader that is not known.
	refusals refusals
	waits    []*Wait

	// These are of the present life.
	life *history.Life
	*launches
	owners map[*history.Worker]*subscription
	copies map[*history.Worker]*table
	// failedTeams has the failure that was counted for each.
	failedTeams map[*history.Team]*history.Entry
	// unprompted has, by name, the starts of apply workers for which the log has neither a reason nor an end.
	unprompted map[string][]*history.Entry
	// lastExit is the last line with which a worker freed its slot.
	lastExit *history.Entry
}

func (t *tracker) replay(life *history.Life) {
	if t.life != nil {
		t.restart(life)
	}
	t.life, t.launches, t.unprompted = life, &launches{}, map[string][]*history.Entry{}
	t.owners, t.copies, t.failedTeams = map[*history.Worker]*subscription{}, map[*history.Worker]*table{}, map[*history.Team]*history.Entry{}
	first := len(t.waits)
	for _, e := range life.Entries {
		t.take(e)
	}
	for _, w := range t.waits[first:] {
		t.judge(w)
	}
	for _, s := range t.all {
		if s.wait == nil {
			continue
		}
		t.judge(s.wait)
		if s.wait.Lost {
			t.waits = append(t.waits, s.wait)
		}
	}
}

// restart ends the workers of the last life. The server owes each enabled subscription a new one.
func (t *tracker) restart(next *history.Life) {
	for _, s := range t.all {
		ran := s.worker != nil || s.implied != nil
		s.leave(t.life.End, t.settle)
		for _, table := range s.tables {
			if table.worker != nil {
				table.leave(t.life.End, t.settle)
				table.ended = next.Start
			}
		}
		if (ran || s.wait != nil) && s.disabled == nil && s.dropped == nil {
			s.wait = &Wait{Cause: next.Start, Life: next, of: s, uncertain: !ran && s.wait.uncertain}
		}
		s.implied, s.lastStart, s.refusals = nil, nil, refusals{}
	}
	for _, u := range t.unnamed {
		u.restarted = true
	}
	t.refusals = refusals{}
}

func (t *tracker) take(e *history.Entry) {
	w := e.Worker
	switch e.Kind {
	case history.Commanded:
		t.command(e)
	case history.Reload:
		t.note(e, wakeup)
	case history.RetryInterval:
		t.retryChanges = append(t.retryChanges, e)
	case history.Refused, history.LaunchFailed:
		t.refuse(e)
	case history.Launching:
		for _, s := range t.named[e.Subscription] {
			if s.wait != nil && w == nil {
				s.wait.Launches = append(s.wait.Launches, e)
			}
		}
	case history.OriginBusy:
		if s := t.owners[t.life.WorkerAt(e.Process, e)]; s != nil && s.last != nil && s.last.Kind == history.OriginBusy {
			s.proven = true
		}
	}
	if w == nil {
		return
	}
	if e == w.First && w.Role != history.Launcher {
		t.arrive(w)
	}
	if e == w.End {
		t.end(w)
	}
	if s := t.owners[w]; s != nil {
		t.hear(s, e)
	}
}

// hear takes what a line of one of its workers says of a subscription.
func (t *tracker) hear(s *subscription, e *history.Entry) {
	switch e.Kind {
	case history.Streaming:
		s.connected()
	case history.Skipped:
		s.proven = true
	case history.DisabledByError:
		s.disabled, s.wait = e, nil
	case history.SeesDropped:
		s.dropped, s.wait = e, nil
	case history.SeesDisabled:
		if s.again == nil && (s.wait == nil || s.wait.Cause.Command == nil) && s.disabled == nil {
			s.disabled, s.wait = e, nil
		}
	}
}

func (t *tracker) add(name string) *subscription {
	s := &subscription{name: name, byTable: map[string][]*table{}}
	t.all, t.named[name] = append(t.all, s), append(t.named[name], s)
	return s
}

// find returns the first subscription of a name that passes one of the tests, taken in their order.
func (t *tracker) find(name string, tests ...func(*subscription) bool) *subscription {
	for _, test := range tests {
		if i := slices.IndexFunc(t.named[name], test); i >= 0 {
			return t.named[name][i]
		}
	}
	return nil
}

func (s *subscription) owed() bool   { return s.wait != nil }
func (s *subscription) runs() bool   { return s.worker != nil }
func (s *subscription) exists() bool { return s.dropped == nil }
func (s *subscription) idle() bool   { return s.worker == nil && s.dropped == nil }

// arrive takes a worker's first line.
func (t *tracker) arrive(w *history.Worker) {
	if w.Subscription == "" {
		return
	}
	owed := t.find(w.Subscription, (*subscription).owed) != nil
	if !owed && w.Start != nil && w.End == nil && (w.Role == history.Leader || w.Guessed) {
		t.unprompted[w.Subscription] = append(t.unprompted[w.Subscription], w.Start)
	}
	if w.Role == history.Leader || w.Guessed && (owed || t.find(w.Subscription, (*subscription).runs) == nil) {
		t.lead(w)
		return
	}
	s := t.find(w.Subscription, (*subscription).runs, (*subscription).exists, func(*subscription) bool { return true })
	if s == nil {
		s = t.add(w.Subscription)
	}
	t.owners[w] = s
	if !s.led && w.Start != nil && s.disabled == nil && s.dropped == nil {
		s.implied, s.wait = w.Start, nil
	}
	s.connected()
	if w.Role == history.Sync && w.Table != "" {
		t.beginCopy(s, w)
	}
}

func (t *tracker) lead(w *history.Worker) {
	s := t.find(w.Subscription, (*subscription).owed, (*subscription).idle, func(s *subscription) bool { return !s.runs() })
	if s == nil {
		s = t.renamed(w)
	}
	if s == nil {
		s = t.add(w.Subscription)
	}
	t.owners[w] = s
	if w.Start != nil {
		t.adopt(&s.track, w, s.led || s.wait != nil && t.life.Start == nil && !s.wait.uncertain)
		if s.wait != nil {
			s.wait.Next, s.wait.Subscription = w, s.name
			t.waits = append(t.waits, s.wait)
		}
		if s.wait != nil && s.wait.Previous != nil && s.wait.Previous.Failed() {
			t.retried(history.Gap(s.lastStart, w.Start))
		}
		t.note(w.Start, launch)
		t.refusals.answer(w.Start, t.lastExit)
		t.launcher.streak = 0
		s.lastStart, s.disabled, s.dropped, s.again = w.Start, nil, nil, nil
	}
	s.start(w)
	s.led, s.implied, s.wait = true, nil, nil
}

// renamed finds the subscription whose worker has just left for a command that is not logged.
func (t *tracker) renamed(w *history.Worker) *subscription {
	const longestRestart = time.Second
	if t.log.Commands || len(t.named[w.Subscription]) > 0 || t.lastExit == nil || t.lastExit.Kind != history.Restarts {
		return nil
	}
	s := t.owners[t.lastExit.Worker]
	if s == nil || !s.owed() || history.Gap(t.lastExit, w.First) > longestRestart {
		return nil
	}
	t.rename(s, w.Subscription)
	return s
}

func (t *tracker) rename(s *subscription, name string) {
	t.named[s.name] = slices.DeleteFunc(t.named[s.name], func(other *subscription) bool { return other == s })
	s.name, t.named[name] = name, append(t.named[name], s)
}

func (t *tracker) beginCopy(s *subscription, w *history.Worker) {
	// Tables of different schemas print alike.
	same := s.byTable[w.Table]
	i := slices.IndexFunc(same, func(table *table) bool { return table.worker == nil && table.streak > 0 })
	if i < 0 {
		i = slices.IndexFunc(same, func(table *table) bool { return table.worker == nil })
	}
	if i < 0 {
		i, same = len(same), append(same, &table{name: w.Table})
		s.byTable[w.Table], s.tables = same, append(s.tables, same[i])
	}
	t.copies[w] = same[i]
	if w.Start != nil {
		t.adopt(&same[i].track, w, same[i].ended != nil)
		s.refusals = refusals{}
		if !s.led {
			t.refusals.answer(w.Start, t.lastExit)
		}
	}
	same[i].start(w)
}

// end takes a worker's last line.
func (t *tracker) end(w *history.Worker) {
	if w.Role == history.Launcher {
		t.note(w.End, obstacle)
		if w.Failed() {
			t.launcher.fail(w, w.End, t.settle)
		}
		return
	}
	t.note(w.End, wakeup)
	t.lastExit = w.End
	s, table := t.owners[w], t.copies[w]
	switch {
	case table != nil:
		t.endCopy(table, w)
	case w.Failed() && t.fellWithTeam(w) && (s == nil || s.worker != w):
	case w.Failed() && (s == nil || w.Role == history.Sync):
		t.failUnnamed(w)
	case w.Failed():
		t.failTeam(s, w)
	case s != nil && s.worker == w:
		s.leave(w.End, t.settle)
		t.owe(s, w, w.End)
	}
}

// fellWithTeam reports whether a worker was there when another of its team failed.
func (t *tracker) fellWithTeam(w *history.Worker) bool {
	failure := t.failedTeams[w.Team]
	return failure != nil && history.Gap(failure, w.First) < attachSlack
}

// failTeam takes the error of a leader, or of a parallel worker, which is then the cause of its leader's end.
func (t *tracker) failTeam(s *subscription, w *history.Worker) {
	leader := s.worker
	if leader == nil && !s.led {
		leader = w
	}
	// A parallel worker may be left over from an earlier leader, and then harms nobody.
	if leader == nil || leader != w && !w.Guessed && (leader.Team != w.Team || leader.End == nil && t.since(w.End) >= t.settle) {
		return
	}
	if history.Gap(s.dropped, w.End) > attachSlack { // so it was a namesake that was dropped
		s.dropped = nil
	}
	t.failedTeams[w.Team] = w.End
	s.fail(leader, w.End, t.settle)
	t.owe(s, leader, w.End)
}

// owe opens the wait for the successor of a worker.
func (t *tracker) owe(s *subscription, w *history.Worker, cause *history.Entry) {
	s.implied, s.led = nil, true
	if s.disabled == nil && s.dropped == nil {
		t.await(s, cause).Previous = w
	}
}

func (t *tracker) await(s *subscription, cause *history.Entry) *Wait {
	s.wait = &Wait{Subscription: s.name, Cause: cause, Life: t.life, of: s, lastStart: s.lastStart, from: len(t.activity)}
	return s.wait
}

func (t *tracker) endCopy(table *table, w *history.Worker) {
	table.ended = w.End
	if w.Failed() {
		table.fail(w, w.End, t.settle)
		return
	}
	table.proven = table.proven || w.Finished()
	table.leave(w.End, t.settle)
}

// refusals are launches that failed, and have not been made good.
type refusals struct {
	count       int
	first, last *history.Entry
}

func (t *tracker) refuse(e *history.Entry) {
	if strings.Contains(e.Context, `"STREAM START"`) {
		return // the leader does without a parallel worker
	}
	r := &t.refusals
	if s := t.owners[e.Worker]; s != nil {
		r = &s.refusals
	} else {
		t.note(e, obstacle)
	}
	if r.count == 0 {
		r.first = e
	}
	r.count++
	r.last = e
}

// answer takes a worker's start. That of a worker which was launched before the last
// refusal may be logged after it, and answers nothing.
func (r *refusals) answer(start, lastExit *history.Entry) {
	if r.count > 0 && (history.Gap(r.last, start) > time.Second || lastExit != nil && lastExit.Line > r.last.Line) {
		*r = refusals{}
	}
}
