// Package explain judges a subscriber's log.
//
// Package health says first what the log itself shows. The log is then cut into
// episodes, each of which one model can speak of. For each, the checker searches the
// model's runs beside a watcher that matches their model.Log lines against the
// episode's events. The verdict is the worst that either finds (verdict.go).
package explain

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/health"
	"github.com/mc/mc/internal/postgres/history"
	"github.com/mc/mc/traces"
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
	// Settle is the time within which a server does what is due.
	Settle time.Duration
	// MaxStates bounds each search, and MaxBytes, unless it is 0, what is kept of the log.
	MaxStates, MaxBytes int
	// Model, if set, is the only model to use. One that has a built-in model's sizes is
	// given that model's episodes; any other is given all the lines that it can write.
	Model string
	// Config overrides the sizes, and if it names a variant no other is tried.
	Config checker.Config
	// AllVariants tries every variant on the shown episode.
	AllVariants bool
}

// Result is the explanation of a log.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// Conclusion is a sentence to follow the verdict.
	Conclusion string `json:"conclusion"`
	Format     string `json:"format"`
	Lines      int    `json:"lines"`
	// Version is the server's, if the log has it.
	Version  string          `json:"version,omitempty"`
	Statuses []health.Status `json:"statuses"`
	Episodes []*Episode      `json:"episodes"`
	// Advice says what the log leaves open, and which settings would help.
	Advice []string `json:"advice"`
	// Shown is the episode that says most, or nil.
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
	// Violates lists the properties that Trace violates, if the Assumptions hold.
	Violates    []string `json:"violates,omitempty"`
	Assumptions []string `json:"assumptions,omitempty"`
	// Deadlock has the edges of a reported cycle, in the model's words.
	Deadlock []string `json:"deadlock,omitempty"`
	// Failures has the lines with which workers ended for reasons outside the model.
	Failures []string      `json:"failures,omitempty"`
	Trace    *traces.Trace `json:"trace,omitempty"`
	// Legend says what the numbers in Trace stand for.
	Legend string `json:"-"`

	source episode
}

// Fit is one variant's verdict.
type Fit struct {
	Variant  string   `json:"variant"`
	Verdict  Verdict  `json:"verdict"`
	Violates []string `json:"violates,omitempty"`
}

// Explain reads the log called name and judges it. A cancelled context gives
// Undecided, with what was read until then, and not an error.
func Explain(ctx context.Context, input io.Reader, name string, opts Options) (*Result, error) {
	s, err := newSearcher(opts)
	if err != nil {
		return nil, err
	}
	reading := history.Options{Prefix: opts.Prefix, MaxBytes: opts.MaxBytes}
	if s.ownLines != nil {
		reading.Also = s.ownLines.take
	}
	stream := &stoppable{ctx: ctx, source: input}
	log, err := history.Read(stream, reading)
	r := &Result{Verdict: Undecided, Conclusion: notReadToEnd, Statuses: []health.Status{}, Episodes: []*Episode{}, Advice: []string{}}
	switch {
	case err != nil && stream.stopped:
		return r, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r.Format, r.Lines = log.Format, log.Lines
	if n := len(log.Lives); n > 0 {
		r.Version = log.Lives[n-1].Release.Name
	}
	if log.NoPIDs { // any story would be a guess
		log.Lives = nil
	}
	report := health.Assess(log, opts.Settle)
	r.Statuses = report.Statuses
	if stream.stopped {
		return r, nil
	}
	r.Episodes = withoutRepeats(s.episodes(log, report.Waits))
	if err := r.search(ctx, s); err != nil {
		return nil, err
	}
	r.conclude(log)
	return r, nil
}

// fewVariants is how many are compared on a violation unasked.
const fewVariants = 8

func (r *Result) search(ctx context.Context, s *searcher) error {
	for _, e := range r.Episodes {
		if err := s.judge(ctx, e, false); err != nil {
			return err
		}
		if e.Verdict == Violated {
			e.Assumptions = e.source.assumptions
		}
		if r.Shown == nil || e.weight() > r.Shown.weight() {
			r.Shown = e
		}
	}
	if r.Shown == nil {
		return nil
	}
	_, others, err := s.variants(r.Shown)
	if err == nil && (s.opts.AllVariants || s.own != "" || r.Shown.Verdict == Violated && len(others) <= fewVariants) {
		err = s.judge(ctx, r.Shown, true)
	}
	return err
}

// weight puts the worst verdict first, then a deadlock, then the longest run.
func (e *Episode) weight() int {
	const step = 1 << 24
	weight := 4 * step * slices.Index([]Verdict{Healthy, Undecided, Unexplained, Violated}, e.Verdict)
	if len(e.Deadlock) > 0 {
		weight += 2 * step
	}
	if len(e.Failures) > 0 {
		weight += step
	}
	return weight + len(e.source.events)
}
