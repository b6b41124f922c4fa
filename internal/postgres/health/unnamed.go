package health

import (
	"regexp"
	"slices"
	"time"

	"github.com/mc/mc/internal/postgres/history"
)

// An unnamed track has the failures of workers whose start the log lacks: they began
// before it did, or failed before they could announce themselves.
type unnamed struct {
	track
	sync bool
	// origin is the subscription's, if an error's context gives it.
	origin string
	// restarted is true if the server has been restarted since.
	restarted bool
}

// soonestRetry parts a worker's retry from another worker's failing at the same time.
const soonestRetry = time.Second

var originName = regexp.MustCompile(`replication origin "(pg_\d+)`)

func (t *tracker) failUnnamed(w *history.Worker) {
	if w.Role == history.Parallel && w.End.Context == "" {
		return // it found that its leader had gone
	}
	t.failedTeams[w.Team] = w.End
	sync, origin := w.Role == history.Sync, ""
	if found := originName.FindStringSubmatch(w.End.Context); found != nil {
		origin = found[1]
	}
	if w.End.Kind == history.ParallelFailed && slices.ContainsFunc(t.unnamed, func(u *unnamed) bool { return u.origin == origin }) {
		return
	}
	if s := t.onlyOwed(); s != nil && !sync && origin == "" && (t.life.Start != nil || s.streak > 0 && s.last.Message == w.End.Message) {
		s.fail(w, w.End, t.settle)
		t.owe(s, w, w.End)
		return
	}
	i := slices.IndexFunc(t.unnamed, func(u *unnamed) bool {
		return u.sync == sync && u.origin == origin &&
			(origin != "" || u.last.Message == w.End.Message && (history.Gap(u.last, w.End) >= soonestRetry || causeOf(u.last).atStart || t.life.Start != nil))
	})
	if i < 0 {
		i, t.unnamed = len(t.unnamed), append(t.unnamed, &unnamed{sync: sync, origin: origin})
	}
	t.unnamed[i].fail(w, w.End, t.settle)
}

// onlyOwed returns the subscription that is owed a worker, if there is just one.
func (t *tracker) onlyOwed() (only *subscription) {
	for _, s := range t.all {
		if s.owed() && only != nil {
			return nil
		} else if s.owed() {
			only = s
		}
	}
	return only
}

// adopt gives the oldest unnamed failure to a job whose first known worker starts after it.
// accounted is true if the log has another reason for that start.
func (t *tracker) adopt(job *track, w *history.Worker, accounted bool) {
	t.claimUnnamed(job, func(u *unnamed) bool {
		// A worker that had run for long is replaced at once.
		soonEnough := t.life.Start == nil && u.streak == 1 || u.restarted || history.Gap(u.last, w.Start) >= soonestRetry
		return !accounted && u.sync == (w.Role == history.Sync) && soonEnough
	})
}

func (t *tracker) claimUnnamed(job *track, fits func(*unnamed) bool) {
	if i := slices.IndexFunc(t.unnamed, fits); i >= 0 {
		job.inherit(&t.unnamed[i].track)
		t.unnamed = slices.Delete(t.unnamed, i, i+1)
	}
}
