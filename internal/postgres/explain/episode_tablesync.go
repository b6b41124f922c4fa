package explain

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// mostTables is how many tables are followed together; more are taken in pairs.
	// The others only take up workers.
	mostTables = 4
	// mostAttempts is how many of a table's last workers are followed.
	mostAttempts = 3
)

func (l *life) tablesyncEpisodes() (episodes []episode) {
	subscriptions, syncWorkers := l.bySubscription(syncRole)
	_, leaders := l.bySubscription(leaderRole)
	for _, subscription := range subscriptions {
		copies, together := byCopy(syncWorkers[subscription]), mostTables
		if len(copies) > mostTables {
			together = 2
		}
		for group := range slices.Chunk(copies, together) {
			episodes = append(episodes, tablesyncEpisode(subscription, group, leaders[subscription]))
		}
	}
	return episodes
}

// byCopy groups the workers that tried to synchronize a table, up to the one that finished.
func byCopy(workers []*worker) (copies [][]*worker) {
	open := map[string]int{}
	for _, w := range workers {
		if _, ok := open[w.table]; !ok {
			open[w.table], copies = len(copies), append(copies, nil)
		}
		attempts := append(copies[open[w.table]], w)
		copies[open[w.table]] = attempts[max(len(attempts)-mostAttempts, 0):]
		if w.finished {
			delete(open, w.table)
		}
	}
	return copies
}

func tablesyncEpisode(subscription string, copies [][]*worker, leaders []*worker) episode {
	var list []placed
	var tables []string
	syncCrashes, applyCrashes := 0, 0
	for n, workers := range copies {
		tables = append(tables, workers[0].table)
		// A table may be copied twice, and tables of different schemas print alike.
		numbered := func(text string) string {
			name := `table "` + workers[0].table
			return strings.Replace(text, name+`" has `, fmt.Sprintf(`%s#%d" has `, name, n), 1)
		}
		for _, w := range workers {
			start := w.started(subscription)
			start.text = numbered(start.text)
			if w.start == nil {
				start.line = w.first.Line
			}
			list = append(list, start)
			for _, r := range w.records {
				if tableCopied.MatchString(r.Message) {
					list = append(list, place(logged(r)))
				}
			}
			if w.finished {
				end := place(logged(w.end))
				end.text = numbered(end.text)
				list = append(list, end)
			} else if w.end != nil {
				list = append(list, place(exitOf(w)))
				syncCrashes++
			}
		}
	}
	from, to := list[0].line, slices.MaxFunc(list, func(a, b placed) int { return a.line - b.line }).line

	// The first leader is the last to have started before the first sync worker.
	first := slices.IndexFunc(leaders, func(w *worker) bool { return w.first.Line > from })
	if first < 0 {
		first = len(leaders)
	}
	const unknownPID = -1
	if first == 0 {
		list = append(list, (&worker{pid: unknownPID}).started(subscription))
	}
	for i, w := range leaders[max(first-1, 0):] {
		if w.first.Line > to {
			break
		}
		if first == 0 && i == 0 {
			list = append(list, placed{event{text: "EXIT: ", pid: unknownPID}, w.first.Line})
			applyCrashes++
		}
		list = append(list, w.started(subscription))
		if w.end != nil && w.end.Line < to {
			list = append(list, place(exitOf(w)))
			applyCrashes++
		}
	}
	return episode{
		model: "tablesync", events: inOrder(list),
		subject: fmt.Sprintf("the sync of %s in subscription %s", strings.Join(tables, ", "), subscription),
		params: sizes(map[string]int{
			"tables": len(copies), "workers": max(mostAtOnce(slices.Concat(copies...)), 1), "txns": 0,
			"sync-crashes": syncCrashes, "apply-crashes": applyCrashes,
		}),
	}
}
