package explain

import (
	"slices"
	"strconv"

	"github.com/mc/mc/internal/postgres/health"
	"github.com/mc/mc/internal/postgres/history"
)

// launcherEpisodes has an episode for each wait that is put down to the launcher, with
// only the one or two subscriptions that it concerns. The ordinary waits that commands
// began are followed two by two.
func launcherEpisodes(waits []*health.Wait) (episodes []episode) {
	ordinary := map[*history.Worker]*health.Wait{}
	var commanded []*health.Wait
	for _, w := range waits {
		if !w.Lost && w.Cause.Command != nil {
			ordinary[w.Next], commanded = w, append(commanded, w)
		}
	}
	for _, w := range waits {
		if w.Lost {
			episodes = append(episodes, lostEpisode(w, ordinary[w.Rival]))
			commanded = slices.DeleteFunc(commanded, func(other *health.Wait) bool { return other.Next == w.Rival })
		}
	}
	for len(commanded) > 0 {
		pair := commanded[:1]
		if len(commanded) > 1 && commanded[1].Life == pair[0].Life {
			pair = commanded[:2]
		}
		commanded = commanded[len(pair):]
		var list []placed
		for n, w := range pair {
			name := w.Subscription + "#" + strconv.Itoa(n)
			list = append(append(list, enabling(w.Cause, name)), launchOf(w, name)...)
		}
		episodes = append(episodes, launcherEpisode(pair[0], inOrder(list), len(pair), 0))
	}
	return episodes
}

// lostEpisode takes the rival's own wait too, if a command began it.
func lostEpisode(w, rivals *health.Wait) episode {
	name, subs, exits := w.Subscription+"#0", 1, 0
	var list []placed
	if w.Previous == nil {
		list = append(list, enabling(w.Cause, name))
	} else {
		previous := *w.Previous
		previous.End = w.Cause
		list, exits = append(list, enabling(nil, name), startOf(&previous, name), place(exitOf(&previous))), 1
	}
	if rival := w.Rival.Subscription + "#1"; w.Rival != w.Previous && rivals != nil {
		list, subs = append(append(list, enabling(rivals.Cause, rival)), launchOf(rivals, rival)...), 2
	} else if w.Rival != w.Previous {
		list, subs = append(list, enabling(nil, rival), startOf(w.Rival, rival)), 2
	}
	events := slices.Concat(inOrder(list), []event{{record: w.Quiet, silence: w.Silence}}, inOrder(launchOf(w, name)))
	e := launcherEpisode(w, events, subs, exits)
	e.subject, e.assumptions = "the launcher and subscription "+w.Subscription, w.Assumptions
	return e
}

// enabling stands for any command that enables a subscription. It is implied if command is nil.
func enabling(command *history.Entry, name string) placed {
	e := placed{event: event{text: "LOG: statement: ALTER SUBSCRIPTION " + name + " ENABLE", record: command}}
	if command != nil && !command.Statement.Finished { // or else its line may follow those of what it caused
		e.line = command.Line
	}
	return e
}

// launchOf is the launch that ended a wait and the worker's start, as far as they are logged.
func launchOf(w *health.Wait, name string) (list []placed) {
	if n := len(w.Launches); n > 0 {
		list = append(list, place(event{text: `DEBUG: starting logical replication worker for subscription "` + name + `"`, record: w.Launches[n-1]}))
	}
	if w.Next != nil {
		list = append(list, startOf(w.Next, name))
	}
	return list
}

func launcherEpisode(w *health.Wait, events []event, subs, exits int) episode {
	e := episode{
		model: "launcher", events: events, subject: "the launcher's answer to a command",
		params: sizes(map[string]int{"subs": subs, "slots": subs, "exit": exits, "fail": 0}),
	}
	// One release mended both the lost wakeup and the failed launch.
	affected := w.Life.Release.MayLoseWakeups()
	e.params["retry-failed"] = strconv.FormatBool(!affected)
	if affected {
		e.variant = "original"
	}
	return e
}
