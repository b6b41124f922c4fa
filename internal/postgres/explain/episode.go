package explain

import (
	"strconv"
	"time"

	"github.com/mc/mc/internal/postgres/pglog"
)

// An episode is a part of the log that one model can speak of, with the size that
// the model needs for it.
type episode struct {
	model  string
	params map[string]string
	// subject says which processes it is about.
	subject string
	events  []event
	// tooLarge, if set, says why the model cannot be given the episode.
	tooLarge string
}

// sizedModels are those for which episodes are cut from a log.
var sizedModels = []string{"launcher", "tablesync", "origin", "parallel-apply"}

// designQuestions are properties that the shipped code breaks by design.
var designQuestions = []string{"monitor-origin"}

func builtinEpisodes(log *pglog.Log, settle time.Duration) (episodes []episode) {
	for _, l := range splitLives(log) {
		episodes = append(episodes, l.launcherEpisodes(settle)...)
		episodes = append(episodes, l.tablesyncEpisodes()...)
		episodes = append(episodes, l.originEpisodes()...)
		episodes = append(episodes, l.parallelEpisodes(settle)...)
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
func mostAtOnce(workers []*worker) (most int) {
	for _, w := range workers {
		n := 0
		for _, other := range workers {
			if other.first.Line <= w.first.Line && (other.end == nil || other.end.Line >= w.first.Line) {
				n++
			}
		}
		most = max(most, n)
	}
	return most
}

// bySubscription groups the workers of a role, in order of appearance.
func (l *life) bySubscription(r role) (names []string, workers map[string][]*worker) {
	workers = map[string][]*worker{}
	for _, w := range l.workers {
		if w.role == r && w.subscription != "" {
			if workers[w.subscription] == nil {
				names = append(names, w.subscription)
			}
			workers[w.subscription] = append(workers[w.subscription], w)
		}
	}
	return names, workers
}
