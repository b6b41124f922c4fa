package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/mc/mc/internal/postgres/pglog"
)

const (
	// mostClashes is how many refusals are followed together.
	mostClashes = 8
	// mostOutsiders is the origin model's limit.
	mostOutsiders = 16
)

// A clash is a refusal to hand over an origin.
type clash struct {
	record *pglog.Record
	owner  int
	// writer and holder are nil for sessions.
	writer, holder *worker
}

// originEpisodes has one episode for each origin that was refused to a leader or
// was held by one.
func (l *life) originEpisodes() (episodes []episode) {
	clashes, subscriptions := map[string][]clash{}, map[string]string{}
	for _, r := range l.records {
		found := originClash.FindStringSubmatch(r.Message)
		if found == nil {
			continue
		}
		origin := cmp.Or(found[1], found[2])
		owner, _ := strconv.Atoi(found[3])
		c := clash{r, owner, l.writers[r], l.workerAt(owner, r)}
		clashes[origin] = append(clashes[origin], c)
		for _, w := range []*worker{c.writer, c.holder} {
			if w != nil && w.role == leaderRole && w.subscription != "" {
				subscriptions[origin] = w.subscription
			}
		}
	}
	_, leaders := l.bySubscription(leaderRole)
	for _, origin := range slices.Sorted(maps.Keys(subscriptions)) {
		for group := range slices.Chunk(clashes[origin], mostClashes) {
			episodes = append(episodes, originEpisode(subscriptions[origin], leaders[subscriptions[origin]], group))
		}
	}
	return episodes
}

func originEpisode(subscription string, leaders []*worker, clashes []clash) episode {
	var list []placed
	involved, sessions := map[int]bool{}, map[int]bool{}
	exits := 0
	for _, c := range clashes {
		involved[c.owner], involved[c.record.PID] = true, true
	}
	for _, w := range leaders {
		// A PID may be used again.
		if !involved[w.pid] || !slices.ContainsFunc(clashes, func(c clash) bool { return c.writer == w || c.holder == w }) {
			continue
		}
		delete(involved, w.pid)
		list = append(list, w.started(subscription))
		if w.end != nil && !originClash.MatchString(w.end.Message) {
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
	params := sizes(map[string]int{"workers": 0, "exits": exits, "outsider": attempts})
	params["eager-restart"] = "true"
	return episode{model: "origin", events: inOrder(list), params: params, subject: fmt.Sprintf("the origin of subscription %s", subscription)}
}
