package explain

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mc/mc/internal/postgres/history"
)

const (
	// mostClashes is how many refusals are followed together.
	mostClashes = 8
	// mostOutsiders is the origin model's limit.
	mostOutsiders = 16
)

// A clash is a refusal to hand over an origin.
type clash struct {
	record *history.Entry
	owner  int
	// writer and holder are nil for sessions.
	writer, holder *history.Worker
}

// originEpisodes has one episode for each origin that was refused to a leader or
// was held by one.
func originEpisodes(l *history.Life) (episodes []episode) {
	clashes, subscriptions := map[string][]clash{}, map[string]string{}
	for _, r := range l.Entries {
		if r.Kind != history.OriginBusy {
			continue
		}
		origin := r.Value
		c := clash{r, r.Process, r.Worker, l.WorkerAt(r.Process, r)}
		clashes[origin] = append(clashes[origin], c)
		for _, w := range []*history.Worker{c.writer, c.holder} {
			if w != nil && w.Role == history.Leader && w.Subscription != "" {
				subscriptions[origin] = w.Subscription
			}
		}
	}
	for _, origin := range slices.Sorted(maps.Keys(subscriptions)) {
		for group := range slices.Chunk(clashes[origin], mostClashes) {
			episodes = append(episodes, originEpisode(subscriptions[origin], group))
		}
	}
	return episodes
}

func originEpisode(subscription string, clashes []clash) episode {
	var list []placed
	involved, sessions := map[int]bool{}, map[int]bool{}
	exits := 0
	for _, c := range clashes {
		involved[c.owner], involved[c.record.PID] = true, true
	}
	var leaders []*history.Worker
	for _, c := range clashes {
		for _, w := range []*history.Worker{c.holder, c.writer} {
			if w != nil && w.Role == history.Leader && !slices.Contains(leaders, w) {
				leaders = append(leaders, w)
			}
		}
	}
	for _, w := range leaders {
		delete(involved, w.PID)
		list = append(list, startOf(w, subscription))
		if w.End != nil && w.End.Kind != history.OriginBusy {
			list = append(list, place(exitOf(w)))
			exits++
		}
	}
	for _, c := range clashes {
		list = append(list, place(logged(c.record)))
		for _, pid := range []int{c.owner, c.record.PID} {
			if involved[pid] {
				sessions[pid] = true
			}
		}
	}
	// A session that has let go may still be refused.
	attempts := min(2*len(sessions), mostOutsiders)
	params := sizes(map[string]int{"workers": 0, "exits": exits, "outsider": attempts, "txns": 1, "crashes": 0})
	params["eager-restart"] = "true"
	return episode{model: "origin", events: inOrder(list), params: params, subject: fmt.Sprintf("the origin of subscription %s", subscription)}
}
