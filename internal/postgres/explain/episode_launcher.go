package explain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/pglog"
)

// mostSubscriptions is the launcher model's limit.
const mostSubscriptions = 12

var (
	subscriptionCommand = regexp.MustCompile(`(?is)^(?:statement|execute [^:]*):(?:.*;)?\s*(create|alter|drop)\s+subscription\s+(?:if\s+exists\s+)?("(?:[^"]|"")+"|[^\s;]+)\s*([^;]*)`)
	createdDisabled     = regexp.MustCompile(`(?i)\b(enabled|connect)\s*=\s*'?(f|of|n|0)`)
)

// A period is the time for which one subscription is enabled. The model cannot
// disable one, so each period is a subscription of its own there, whose last
// worker never ends.
type period struct {
	subscription, name string
	// enable is the command, if it is logged. created is true if it made the subscription.
	enable  *pglog.Record
	created bool
	events  []event
}

// periods sorts a life's lines by the period that they belong to.
type periods struct {
	all  []*period
	open map[string]*period
	// troubles are signs of launches that failed, which the model leaves unlogged.
	troubles []*pglog.Record
	commands bool
}

func (l *life) launcherEpisodes(settle time.Duration) (episodes []episode) {
	ps := l.findPeriods()
	for _, p := range ps.all {
		ps.troubles = append(ps.troubles, p.dropRetries(settle/2)...)
	}
	all := slices.DeleteFunc(ps.all, func(p *period) bool {
		// Without the server's start, the subscription may have been running already.
		return len(p.events) == 0 && (p.enable == nil || !l.fromStart && !p.created)
	})
	for group := range slices.Chunk(all, mostSubscriptions) {
		var list []placed
		var names []string
		exits, failedLaunches := 0, 0
		for _, p := range group {
			enable := event{text: "LOG: statement: ALTER SUBSCRIPTION " + p.name + " ENABLE", record: p.enable}
			if p.enable != nil {
				list = append(list, place(enable))
			} else {
				list = append(list, placed{enable, p.events[0].record.Line})
			}
			for i, e := range p.events {
				list = append(list, place(e))
				if e.isExit() {
					exits++
				} else if i > 0 && e.record.Severity == "DEBUG" && p.events[i-1].record.Severity == "DEBUG" {
					failedLaunches++
				}
			}
			if !slices.Contains(names, p.subscription) {
				names = append(names, p.subscription)
			}
		}
		events := inOrder(list)
		// Unless commands are logged, any silence may be a DISABLE and a later ENABLE.
		if ps.commands && len(all) == len(group) {
			events = withSilences(events, ps.troubles, l.end, settle)
		}
		episodes = append(episodes, episode{
			model: "launcher", events: events, subject: "the launcher and " + words.Count(len(names), "subscription", "subscriptions"),
			params: sizes(map[string]int{"subs": len(group), "exit": exits, "fail": failedLaunches}),
		})
	}
	return episodes
}

func (l *life) findPeriods() *periods {
	ps := &periods{open: map[string]*period{}}
	of := map[*worker]*period{}
	failed := l.failedCommands()
	for _, r := range l.records {
		w := l.writers[r]
		if found := disabled.FindStringSubmatch(r.Message); found != nil {
			ps.close(found[1])
		} else if found := subscriptionCommand.FindStringSubmatch(r.Message); found != nil {
			if ps.commands = true; !failed[r] {
				ps.command(r, strings.ToLower(found[1]), identifier(found[2]), found[3])
			}
		} else if found := launchBegun.FindStringSubmatch(r.Message); found != nil && w == nil && l.mayBeLauncher(r) {
			p := ps.periodOf(found[1])
			p.events = append(p.events, event{text: `DEBUG: starting logical replication worker for subscription "` + p.name + `"`, record: r})
		} else if launchRefused.MatchString(r.Message) || w == nil && workerReaped.MatchString(r.Message) {
			ps.trouble(r)
		}
		switch {
		case w == nil || w.role != leaderRole:
		case r == w.start:
			of[w] = ps.periodOf(w.subscription)
			of[w].events = append(of[w].events, w.started(of[w].name).event)
		case r == w.end && of[w] != nil && of[w] == ps.open[w.subscription]:
			of[w].events = append(of[w].events, exitOf(w))
		}
	}
	return ps
}

// dropRetries shortens a long series of workers that each failed within quick of the
// line before, and returns the lines that it drops.
func (p *period) dropRetries(quick time.Duration) (dropped []*pglog.Record) {
	const mostRetries = 3
	var kept, retry []event
	retries := 0
	for i, e := range p.events {
		if i == 0 || i+1 == len(p.events) || gap(p.events[i-1].record, e.record) >= quick || gap(e.record, p.events[i+1].record) >= quick {
			retries = 0
		}
		if retry = append(retry, e); !e.isExit() {
			continue
		}
		if retries++; retries <= mostRetries {
			kept, retry = append(kept, retry...), nil
		}
		for _, e := range retry {
			dropped = append(dropped, e.record)
		}
		retry = nil
	}
	p.events = append(kept, retry...)
	return dropped
}

// mayBeLauncher tells the launcher from a leader that began before the log, which
// writes the same line.
func (l *life) mayBeLauncher(r *pglog.Record) bool {
	return l.fromStart || r.Backend == "logical replication launcher"
}

func (l *life) failedCommands() map[*pglog.Record]bool {
	failed, latest := map[*pglog.Record]bool{}, map[int]*pglog.Record{}
	for _, r := range l.records {
		// The next line of the session that is known here may be of a much later statement.
		if r.Severity == "ERROR" && !originClash.MatchString(r.Message) {
			failed[latest[r.PID]] = true
		}
		latest[r.PID] = r
	}
	return failed
}

func identifier(text string) string {
	if len(text) > 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	}
	return strings.ToLower(text)
}

func (ps *periods) command(r *pglog.Record, verb, subscription, rest string) {
	action, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(rest)), " ")
	// The options are out of sight if a password has taken the rest of the text with it.
	creates := verb == "create" && strings.Contains(strings.ToLower(rest), "publication") && !createdDisabled.MatchString(rest)
	switch {
	case verb == "drop" || action == "disable" || action == "rename":
		ps.close(subscription)
	case (creates || action == "enable") && ps.open[subscription] == nil:
		p := ps.periodOf(subscription)
		p.enable, p.created = r, creates
	}
}

func (ps *periods) periodOf(subscription string) *period {
	if ps.open[subscription] == nil {
		p := &period{subscription: subscription, name: fmt.Sprintf("%s#%d", subscription, len(ps.all))}
		ps.open[subscription], ps.all = p, append(ps.all, p)
	}
	return ps.open[subscription]
}

// close ends a period at its last worker's start.
func (ps *periods) close(subscription string) {
	p := ps.open[subscription]
	if p == nil {
		return
	}
	for len(p.events) > 0 && !p.events[len(p.events)-1].start {
		p.events = p.events[:len(p.events)-1]
	}
	if len(p.events) == 0 {
		p.enable = nil
	}
	delete(ps.open, subscription)
}

// trouble forgets the commands that have had no answer yet: this may be their answer.
func (ps *periods) trouble(r *pglog.Record) {
	ps.troubles = append(ps.troubles, r)
	for _, p := range ps.open {
		if len(p.events) == 0 {
			p.enable = nil
		}
	}
}
