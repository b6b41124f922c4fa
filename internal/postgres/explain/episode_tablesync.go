package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/internal/postgres/history"
	"github.com/mc/mc/internal/postgres/pglog"
)

const (
	// mostTables is how many tables are followed together. More are taken one by one,
	// as are those whose copy failed: the others only take up workers.
	mostTables = 4
	// mostAttempts is how many of a table's last workers are followed. Those before them did the same.
	mostAttempts = 3
	// mostLeaders is how many leaders can be followed during one copy.
	mostLeaders = 8
)

func tablesyncEpisodes(l *history.Life) (episodes []episode) {
	subscriptions, syncWorkers := bySubscription(l, history.Sync)
	_, leaders := bySubscription(l, history.Leader)
	for _, subscription := range subscriptions {
		copies, together := byCopy(syncWorkers[subscription]), mostTables
		if len(copies) > mostTables || slices.ContainsFunc(syncWorkers[subscription], (*history.Worker).Failed) {
			together = 1
		}
		for group := range slices.Chunk(copies, together) {
			episodes = append(episodes, tablesyncEpisode(subscription, group, leaders[subscription]))
		}
	}
	return episodes
}

// byCopy groups the workers that tried to synchronize a table, up to the one that finished.
func byCopy(workers []*history.Worker) (copies [][]*history.Worker) {
	open := map[string]int{}
	for _, w := range workers {
		if w.Table == "" || w.Table == history.Sequences {
			continue
		}
		// A table of another schema may have the name of one that is being copied.
		if i, ok := open[w.Table]; !ok || runsAt(copies[i][len(copies[i])-1], w.First) {
			open[w.Table], copies = len(copies), append(copies, nil)
		}
		attempts := append(copies[open[w.Table]], w)
		copies[open[w.Table]] = attempts[max(len(attempts)-mostAttempts, 0):]
		if w.Finished() {
			delete(open, w.Table)
		}
	}
	return copies
}

func tablesyncEpisode(subscription string, copies [][]*history.Worker, leaders []*history.Worker) episode {
	var list []placed
	var tables []string
	syncCrashes, applyCrashes := 0, 0
	for n, workers := range copies {
		tables = append(tables, workers[0].Table)
		// A table may be copied twice, and tables of different schemas print alike.
		numbered := func(text string) string {
			name := `table "` + workers[0].Table
			return strings.Replace(text, name+`" has `, fmt.Sprintf(`%s#%d" has `, name, n), 1)
		}
		for _, w := range workers {
			start := startOf(w, subscription)
			start.text = numbered(start.text)
			if w.Start == nil {
				start.line = w.First.Line
			}
			list = append(list, start)
			for _, r := range w.Entries {
				if r.Kind == history.Copied {
					list = append(list, place(logged(r)))
				}
			}
			if w.Finished() {
				end := place(logged(w.End))
				end.text = numbered(end.text)
				list = append(list, end)
			} else if w.End != nil {
				list = append(list, place(exitOf(w)))
				syncCrashes++
			}
		}
	}
	from, to := list[0].line, slices.MaxFunc(list, func(a, b placed) int { return a.line - b.line }).line

	// The first leader is the last to have started before the first sync worker.
	first := slices.IndexFunc(leaders, func(w *history.Worker) bool { return w.First.Line > from })
	if first < 0 {
		first = len(leaders)
	}
	const unknownPID = -1
	if first == 0 {
		list = append(list, startOf(&history.Worker{PID: unknownPID}, subscription))
	}
	for i, w := range leaders[max(first-1, 0):] {
		if w.First.Line > to {
			break
		}
		if first == 0 && i == 0 {
			list = append(list, placed{event{text: "EXIT: ", pid: unknownPID}, w.First.Line})
			applyCrashes++
		}
		list = append(list, startOf(w, subscription))
		if w.End != nil && w.End.Line < to {
			list = append(list, place(exitOf(w)))
			applyCrashes++
		}
	}
	e := episode{
		model: "tablesync", events: inOrder(list),
		subject: fmt.Sprintf("the sync of %s in subscription %s", strings.Join(tables, ", "), subscription),
		params: sizes(map[string]int{
			"tables": len(copies), "workers": max(mostAtOnce(slices.Concat(copies...)), 1), "txns": 0,
			"sync-crashes": syncCrashes, "apply-crashes": applyCrashes,
		}),
	}
	if applyCrashes >= mostLeaders {
		e.tooLarge = fmt.Sprintf("no more than %d apply workers can be followed during one copy", mostLeaders)
	}
	return e
}

// plainestCopy is one table's sync, with nothing amiss.
func plainestCopy() episode {
	line := func(n int, kind history.Kind, message string) *history.Entry {
		return &history.Entry{Record: &pglog.Record{Line: n, PID: 2, Severity: "LOG", Message: message}, Kind: kind}
	}
	const worker = `logical replication table synchronization worker for subscription "s", table "t" has `
	start, end := line(1, history.Started, worker+"started"), line(2, history.Finished, worker+"finished")
	return tablesyncEpisode("s", [][]*history.Worker{{{PID: 2, Role: history.Sync, Table: "t", Start: start, First: start, End: end}}}, nil)
}
