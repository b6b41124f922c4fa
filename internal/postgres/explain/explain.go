// Package explain finds a run of a model that would have written a subscriber's log.
//
// The log is cut into episodes, each of which one model can speak of. For each, the
// checker searches the model's runs beside a watcher that matches their model.Log
// lines against the episode's events.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/pglog"
	"github.com/mc/mc/traces"
)

// Verdict is what the search found for a variant, an episode or a whole log.
type Verdict string

// The verdicts.
const (
	// Healthy means that some run fits and violates no property.
	Healthy Verdict = "healthy"
	// Violated means that runs fit, and each violates a property.
	Violated Verdict = "violated"
	// Unexplained means that no run fits.
	Unexplained Verdict = "unexplained"
	// Undecided means that a limit cut the search short, or that the log says too little.
	Undecided Verdict = "undecided"
)

// The defaults of Options.
const (
	DefaultSettle    = 30 * time.Second
	DefaultMaxStates = 200_000
)

// Options tunes Explain.
type Options struct {
	// Prefix is the log_line_prefix, or nil to detect it.
	Prefix *string
	// Settle is the shortest silence in which the processes must have come to rest.
	Settle time.Duration
	// MaxStates bounds each search.
	MaxStates int
	// Model, if set, is the only model to use. A copy of a built-in one is sized from
	// the log like its original; any other is given all the lines that it can write.
	Model string
	// Config overrides the sizes, and if it names a variant no other is tried.
	Config checker.Config
}

// Result is the explanation of a log.
type Result struct {
	Verdict  Verdict    `json:"verdict"`
	Format   string     `json:"format"`
	Lines    int        `json:"lines"`
	Episodes []*Episode `json:"episodes"`
	// Advice says what the log leaves open, and which settings would help.
	Advice []string `json:"advice"`
	// Shown is the episode that says most, or nil. Only it is tried on every variant.
	Shown *Episode `json:"-"`
}

// Episode is the explanation of a part of the log by one model.
type Episode struct {
	Model     string            `json:"model"`
	Params    map[string]string `json:"params"`
	Subject   string            `json:"subject"`
	FirstLine int               `json:"first_line"`
	LastLine  int               `json:"last_line"`
	// Repeats counts the later episodes that differ only in their numbers and times.
	Repeats int `json:"repeats"`

	Verdict  Verdict `json:"verdict"`
	Variants []Fit   `json:"variants"`
	// Reason is the first line that no run explains, or why the search was cut short.
	Reason string `json:"reason,omitempty"`
	// Violates lists the properties that Trace violates.
	Violates []string `json:"violates,omitempty"`
	// Deadlock has the edges of a reported cycle, in the model's words.
	Deadlock []string `json:"deadlock,omitempty"`
	// Failures has the lines with which workers ended for reasons outside the model.
	Failures []string      `json:"failures,omitempty"`
	Trace    *traces.Trace `json:"trace,omitempty"`

	source episode
}

// Fit is one variant's verdict.
type Fit struct {
	Variant  string   `json:"variant"`
	Verdict  Verdict  `json:"verdict"`
	Violates []string `json:"violates,omitempty"`
}

// Explain reads the log called name, and searches the models for runs that fit it. A cancelled
// context gives Undecided, not an error.
func Explain(ctx context.Context, input io.Reader, name string, opts Options) (*Result, error) {
	s, err := newSearcher(opts)
	if err != nil {
		return nil, err
	}
	log, episodes, err := s.read(stoppable{ctx, input})
	if err != nil {
		if ctx.Err() != nil {
			return &Result{Verdict: Undecided, Episodes: []*Episode{}, Advice: []string{"The log was not read to its end."}}, nil //nolint:nilerr // a limit is a result
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r := &Result{Verdict: Undecided, Format: log.Format, Lines: log.Lines, Episodes: withoutRepeats(episodes), Advice: advise(log, episodes)}
	for _, e := range r.Episodes {
		if err := s.judge(ctx, e, false); err != nil {
			return nil, err
		}
		if r.Shown == nil || e.weight() > r.Shown.weight() {
			r.Shown = e
		}
	}
	if r.Shown == nil {
		return r, nil
	}
	if r.Verdict = r.Shown.Verdict; r.Verdict == Healthy && log.Overflow != 0 {
		r.Verdict = Undecided
	}
	return r, s.judge(ctx, r.Shown, true)
}

// Conclusion is a sentence to follow the verdict.
func (r *Result) Conclusion() string {
	switch e := r.Shown; {
	case e == nil:
		return "the log says too little"
	case r.Verdict == Violated:
		return "every run that fits the log violates a property; this one violates " + strings.Join(e.Violates, " and ")
	case r.Verdict == Unexplained:
		return "no run explains " + e.Reason
	case r.Verdict == Undecided:
		return cmp.Or(e.Reason, "only the first part of the log is judged")
	case len(e.Deadlock) > 0:
		return "no property is violated: there was a deadlock, and it was detected as designed"
	case slices.ContainsFunc(r.Episodes, func(e *Episode) bool { return len(e.Failures) > 0 }):
		return "the log fits a run that violates no property, if the workers' exits are taken as given"
	}
	return "the log fits a run that violates no property"
}

// weight puts the worst verdict first, then a deadlock, then the longest run.
func (e *Episode) weight() int {
	const step = 1 << 24
	weight := 4 * step * slices.Index([]Verdict{Healthy, Undecided, Unexplained, Violated}, e.Verdict)
	if len(e.Deadlock) > 0 {
		weight += 2 * step
	}
	if e.Model != "launcher" { // every log has something of the launcher
		weight += step
	}
	return weight + len(e.source.events)
}

type stoppable struct {
	ctx context.Context
	io.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.Reader.Read(p)
}

func advise(log *pglog.Log, episodes []episode) []string {
	advice := []string{}
	say := func(needed bool, format string, args ...any) {
		if needed {
			advice = append(advice, fmt.Sprintf(format, args...))
		}
	}
	has := func(test func(pglog.Record) bool) bool { return slices.ContainsFunc(log.Records, test) }
	kept := len(log.Records) > 0
	noPIDs := kept && !has(func(r pglog.Record) bool { return r.PID != 0 })
	say(len(episodes) == 0 && !noPIDs,
		"No line is one that the models write. Give the subscriber's log, from a time when a worker starts or ends, "+
			"with log_min_messages = warning (the default) or more verbose.")
	say(noPIDs, "The lines have no PID, so the processes cannot be told apart. Put %%p in log_line_prefix, or give it with --prefix.")
	say(kept && !has(func(r pglog.Record) bool { return !r.Time.IsZero() }),
		"The lines have no time, so only each process's own order is known. Put %%m in log_line_prefix.")
	say(!has(func(r pglog.Record) bool { return subscriptionCommand.MatchString(r.Message) }),
		"No subscription command is logged, so a lost wakeup cannot be told from a disabled subscription. Set log_statement = ddl.")
	say(!log.Debug, "Launches are not logged. Set log_min_messages = debug1 to see them.")
	say(!log.Debug && !has(func(r pglog.Record) bool { return strings.Contains(r.Message, " still waiting for ") }),
		"No long wait for a lock is logged. Set log_lock_waits = on to see any.")
	say(has(func(r pglog.Record) bool { return deadlock.MatchString(r.Message) && r.Detail == "" }),
		"A deadlock report has no DETAIL, so its cycle is only one of those that fit. Set log_error_verbosity = default.")
	say(log.Overflow != 0, "There is too much to follow: nothing from line %d on is judged. Give the rest by itself.", log.Overflow)
	return advice
}
