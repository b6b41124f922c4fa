package history

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Life is the time from a server's start to its stop, or as much of it as the log has.
type Life struct {
	// Start is nil if the log begins later, and Stop if the log does not have the stop.
	Start, Stop *Entry
	// End is the last moment of which the log tells.
	End     *Entry
	Release Release
	Entries []*Entry
	Workers []*Worker

	byPID map[int][]*Worker
}

// Crashed reports whether the life ended because a process died.
func (l *Life) Crashed() bool {
	return l.Stop != nil && strings.HasPrefix(l.Stop.Message, "terminating any")
}

// Release is a server's version. The zero Release is an unknown one.
type Release struct {
	// Name is as the server gives it, such as 17.5 or 18beta1.
	Name         string
	Major, Minor int
}

var releaseName = regexp.MustCompile(`^(\d+)(?:\.(\d+))?`)

func parseRelease(name string) Release {
	r := Release{Name: name}
	if found := releaseName.FindStringSubmatch(name); found != nil {
		r.Major, _ = strconv.Atoi(found[1])
		r.Minor, _ = strconv.Atoi(found[2])
	}
	return r
}

// MayLoseWakeups is true for the releases in which the launcher's wait for a new worker
// swallows its wakeups, and for an unknown one.
func (r Release) MayLoseWakeups() bool {
	return r.Major == 0 || r.Major == 16 && r.Minor < 10 || r.Major == 17 && r.Minor < 6 || r.Name == "18beta1"
}

// since18 is in the errors that are worded so from 18 on.
var since18 = regexp.MustCompile(`^conflict detected on relation|^\w[\w ]* worker for subscription ".*" could not connect to the publisher`)

// divide cuts the entries into lives. What a server writes while it goes down is left out.
func (log *Log) divide(entries []*Entry) {
	current := &Life{}
	var release Release
	var previous *Entry
	ready, draining := false, false
	finish := func(stop, end *Entry) {
		if current != nil && (current.Start != nil || len(current.Entries) > 0) {
			current.Stop, current.End, current.Release = stop, end, release
			current.findWorkers()
			log.Lives = append(log.Lives, current)
		}
		current, ready, draining = nil, false, false
	}
	for _, e := range entries {
		log.check(previous, e)
		switch {
		case e.Kind == ServerStarts, e.Kind == ServerReady && (current == nil || ready || current.Start == nil):
			finish(nil, previous)
			if e.Value != "" {
				release = parseRelease(e.Value)
			}
			current, ready = &Life{Start: e}, e.Kind == ServerReady
		case current == nil:
		case e.Kind == ServerReady:
			current.Start, ready = e, true
		case e.Kind == SmartShutdown:
			draining = true
		case e.Kind == ServerStops, draining && (e.Kind == Terminated || e.Value == launcherType):
			finish(e, e)
		default:
			if release.Major == 0 && e.IsError() && since18.MatchString(e.Message) {
				release = Release{Name: "18 or later", Major: 18}
			}
			current.Entries = append(current.Entries, e)
		}
		previous = e
	}
	if log.Overflow != 0 || Gap(previous, log.Last) < 0 || log.Last.Line == 0 && previous != nil {
		log.Last = previous
	}
	finish(nil, log.Last)
}

// check notes what would make the entries' story unsure.
func (log *Log) check(previous, e *Entry) {
	const longestDelay = time.Minute // between a line's time and its being written
	log.NoPIDs = log.NoPIDs || e.PID == 0 && e.Kind >= Commanded
	log.NoTimes = log.NoTimes || e.Time.IsZero()
	if log.Backwards == 0 && e.Command == nil && Gap(previous, e) < -longestDelay {
		log.Backwards = e.Line
	}
	if log.Unknown == nil && e.Kind == Other && !e.IsError() {
		log.Unknown = e
	}
}
