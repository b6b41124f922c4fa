package mutate

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/mc/mc/checker"
)

// Options controls a run.
type Options struct {
	// Cases are what each mutant is judged on. There must be at least one.
	Cases []Case
	// Workers is the number of mutants checked at once; 0 means one per core.
	Workers int
	// MaxStates and Timeout bound each search. If 0, the original's search has no
	// bound, and a mutant's is a multiple of what the original's took.
	MaxStates int64
	Timeout   time.Duration
	// MaxMemory is as in checker.Options.
	MaxMemory int64
	// Edit makes the model with other text in one file. It defaults to the model's own
	// Edit, and returns nil if the text gives the very same program.
	Edit func(name string, text []byte) (*checker.Model, error)
	// BaselineProgress, if set, follows each search of the unchanged model.
	BaselineProgress func(caseName string, at checker.Progress)
	// Progress, if set, is called after each mutant, never concurrently.
	Progress func(done Tally, total int)
}

// Tally counts mutants by status.
type Tally map[Status]int

// Judged is the number of mutants that count towards the score.
func (t Tally) Judged() int { return t[Caught] + t[Survived] + t[Undecided] }

// Score is the percentage of the judged mutants that were caught, or 0 if there are none.
func (t Tally) Score() float64 { return 100 * float64(t[Caught]) / float64(max(1, t.Judged())) }

// Report is the outcome of a run.
type Report struct {
	Baselines []*Baseline
	// Outcomes is in the order of the mutants.
	Outcomes []Outcome
	Tally    Tally
	// Interrupted is true if the context ended first. The rest are then undecided.
	Interrupted bool
}

// Run judges mutants of m. That none can be judged is an error, not a perfect score.
func Run(ctx context.Context, m *checker.Model, mutants []*Mutant, o Options) (*Report, error) {
	o.Workers = cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
	if o.Edit == nil {
		o.Edit = m.Edit
	}
	r := &Report{Outcomes: make([]Outcome, len(mutants)), Tally: Tally{}}
	for _, c := range o.Cases {
		b, err := newBaseline(ctx, m, c, o)
		if err != nil {
			return nil, err
		}
		r.Baselines = append(r.Baselines, b)
	}

	queue := make(chan int, len(mutants))
	for i, mutant := range mutants {
		if r.reaches(mutant) {
			queue <- i
		} else {
			r.Outcomes[i] = Outcome{Mutant: mutant, Status: Unreached}
			r.Tally[Unreached]++
		}
	}
	close(queue)
	if err := r.judgeAll(ctx, mutants, queue, o); err != nil {
		return nil, err
	}
	if r.Tally.Judged() == 0 {
		return nil, fmt.Errorf("there is no mutant to judge (%d in code that never ran, %d not valid); mc check --cover shows what ran",
			r.Tally[Unreached], r.Tally[Invalid])
	}
	r.Interrupted = ctx.Err() != nil
	return r, nil
}

// reaches reports whether each of the mutant's statements runs in some case.
func (r *Report) reaches(mutant *Mutant) bool {
	for _, site := range mutant.sites {
		if !slices.ContainsFunc(r.Baselines, func(b *Baseline) bool { return b.admits(mutant) && b.runs(site) }) {
			return false
		}
	}
	return true
}

func (r *Report) judgeAll(ctx context.Context, mutants []*Mutant, queue <-chan int, o Options) error {
	smallestFirst := slices.Clone(r.Baselines)
	slices.SortStableFunc(smallestFirst, func(a, b *Baseline) int { return cmp.Compare(a.States, b.States) })

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var (
		workers sync.WaitGroup
		mutex   sync.Mutex
		failure error
		total   = len(queue)
	)
	for range min(o.Workers, total) {
		workers.Go(func() {
			for i := range queue {
				outcome, err := judge(ctx, o, mutants[i], smallestFirst)
				mutex.Lock()
				if err != nil && failure == nil {
					failure = err
					stop()
				}
				r.Outcomes[i] = outcome
				r.Tally[outcome.Status]++
				if o.Progress != nil && ctx.Err() == nil {
					o.Progress(r.Tally, total)
				}
				mutex.Unlock()
			}
		})
	}
	workers.Wait()
	return failure
}
