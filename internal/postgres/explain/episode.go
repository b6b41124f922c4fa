package explain

import (
	"strconv"
	"time"

	"github.com/mc/mc/internal/postgres/health"
	"github.com/mc/mc/internal/postgres/history"
)

// An episode is a part of the log that one model can speak of, with the size that
// the model needs for it.
type episode struct {
	model  string
	params map[string]string
	// subject says which processes it is about.
	subject string
	events  []event
	// variant is the one that the server's release has, if that is not the model's first.
	variant string
	// assumptions are what a violation would rest on.
	assumptions []string
	// tooLarge, if set, says why the model cannot be given the episode.
	tooLarge string
}

// A protocol is a kind of episode. A model is given those of the protocol whose sizes it has.
type protocol struct {
	model string
	sizes []string
	// plainest is a log, in the form of an episode, that any healthy server writes.
	plainest func() episode
}

var protocols = []protocol{
	{model: "launcher", sizes: []string{"subs", "slots", "exit", "fail"}},
	{model: "tablesync", sizes: []string{"tables", "workers", "txns", "sync-crashes", "apply-crashes"}, plainest: plainestCopy},
	{model: "origin", sizes: []string{"workers", "exits", "outsider", "eager-restart"}},
	{model: "parallel-apply", sizes: []string{"workers", "txns", "queue-cap", "prepare"}},
}

func builtinEpisodes(log *history.Log, waits []*health.Wait, settle time.Duration) []episode {
	episodes := launcherEpisodes(waits)
	for _, l := range log.Lives {
		episodes = append(episodes, tablesyncEpisodes(l)...)
		episodes = append(episodes, originEpisodes(l)...)
		episodes = append(episodes, parallelEpisodes(l, settle)...)
	}
	return episodes
}

func sizes(numbers map[string]int) map[string]string {
	params := map[string]string{}
	for name, n := range numbers {
		params[name] = strconv.Itoa(n)
	}
	return params
}

// mostAtOnce is the greatest number of the workers that ran at one time.
func mostAtOnce(workers []*history.Worker) (most int) {
	for _, w := range workers {
		n := 0
		for _, other := range workers {
			if runsAt(other, w.First) {
				n++
			}
		}
		most = max(most, n)
	}
	return most
}

func runsAt(w *history.Worker, e *history.Entry) bool {
	return w.First.Line <= e.Line && (w.End == nil || w.End.Line >= e.Line)
}

// bySubscription groups the workers of a role, in order of appearance.
func bySubscription(l *history.Life, r history.Role) (names []string, workers map[string][]*history.Worker) {
	workers = map[string][]*history.Worker{}
	for _, w := range l.Workers {
		if w.Role == r && w.Subscription != "" {
			if workers[w.Subscription] == nil {
				names = append(names, w.Subscription)
			}
			workers[w.Subscription] = append(workers[w.Subscription], w)
		}
	}
	return names, workers
}
