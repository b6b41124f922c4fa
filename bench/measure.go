package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

type counts struct{ states, transitions int64 }

func (c counts) String() string {
	return fmt.Sprintf("%d states and %d transitions", c.states, c.transitions)
}

// An answer is what a checker says of a model.
type answer struct {
	counts
	// verdicts lists mc's, property by property.
	verdicts string
}

// A contender is a command, ready to be timed.
type contender struct {
	job     job
	label   string
	dir     string
	command []string
	env     []string
	// read fails unless the output is that of a complete search.
	read func(output []byte) (answer, error)
}

// A row is a contender's least times, and its greatest memory.
type row struct {
	contender
	answer
	wall, cpu time.Duration
	resident  int64
}

func (r row) bytesPerState() float64   { return float64(r.resident) / float64(r.states) }
func (r row) secondsPerState() float64 { return r.wall.Seconds() / float64(r.states) }

// race runs the contenders in turn, again and again, so that a slow spell of
// the machine falls on all of them.
func (b *bench) race(ctx context.Context, contenders ...contender) ([]row, error) {
	best := make([]row, len(contenders))
	for round := range b.runs {
		for i, c := range contenders {
			r, err := c.measure(ctx)
			if err != nil {
				return nil, fmt.Errorf("%s, %s: %w", c.job, c.label, err)
			}
			_, _ = fmt.Fprintf(b.log, "run %d of %d: %s, %s: %.2f s\n", round+1, b.runs, c.job, c.label, r.wall.Seconds())
			if round > 0 && r.answer != best[i].answer {
				return nil, fmt.Errorf("%s, %s: one run gives %v %s, another %v %s",
					c.job, c.label, best[i].counts, best[i].verdicts, r.counts, r.verdicts)
			}
			if round > 0 {
				r.wall, r.cpu, r.resident = min(r.wall, best[i].wall), min(r.cpu, best[i].cpu), max(r.resident, best[i].resident)
			}
			best[i] = r
		}
	}
	return best, nil
}

func (c contender) measure(ctx context.Context) (row, error) {
	var output, complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, c.command[0], c.command[1:]...)
	cmd.Dir, cmd.Env = c.dir, slices.Concat(os.Environ(), c.env)
	cmd.Stdout, cmd.Stderr = &output, &complaints
	start := time.Now()
	exit := cmd.Run()
	r := row{contender: c, wall: time.Since(start)}
	if ctx.Err() != nil {
		return r, ctx.Err()
	}
	// The output decides, not the exit code: SPIN exits 0 after a cut search, and
	// mc exits 1 after a complete one that finds a violation.
	var err error
	if r.answer, err = c.read(output.Bytes()); err != nil {
		return r, fmt.Errorf("%s: %w\n%s%s", strings.Join(c.command, " "), errors.Join(exit, err), &output, &complaints)
	}
	r.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	r.resident = peakResident(cmd.ProcessState)
	return r, nil
}

// agree fails unless every row has the given counts.
func agree(want counts, rows []row) error {
	for _, r := range rows {
		if r.counts != want {
			return fmt.Errorf("%s, %s: %v, but there should be %v", r.job, r.label, r.counts, want)
		}
	}
	return nil
}
