package main

import (
	"context"
	"errors"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/tools/subject"
	"github.com/mc/mc/traces"
)

// witnessJSON is what --witness prints.
type witnessJSON struct {
	sourcedJSON
	// Witness is null if no run was found.
	Witness *traceJSON         `json:"witness"`
	HowFar  []checker.Obstacle `json:"how_far,omitempty"`
	Nearest *traceJSON         `json:"nearest,omitempty"`
}

// refuseBesideWitness refuses the flags that are about checking properties.
func (c *check) refuseBesideWitness() error {
	for _, flag := range []struct {
		name  string
		given bool
	}{
		{"property", len(c.options.Properties) > 0}, {"all", c.options.All}, {"strict", c.strict}, {"cover", c.coverFile != ""},
		{"checkpoint", c.options.Checkpoint != ""}, {"resume", c.options.Resume != ""}, {"profile", c.options.Profile},
	} {
		if flag.given {
			return usagef("--witness looks for one run and checks no property, so it cannot go with --%s", flag.name)
		}
	}
	return nil
}

func (c *check) runWitness(ctx context.Context, con *console, model *subject.Subject) (exitCode, error) {
	if err := c.refuseBesideWitness(); err != nil {
		return exitBadInput, err
	}
	ctx, cancel := withTimeout(ctx, c.timeout)
	defer cancel()
	progress := con.progress()
	c.options.Progress = progress.search
	w, err := model.Witness(ctx, c.witness, c.options)
	progress.clear()
	if err != nil {
		return refuse(con, c.format, err)
	}
	found := outcome{Result: w.Result, options: c.options}
	if c.format == jsonFormat {
		err = con.printJSON(witnessJSON{sourcedJSON{found.json(), model.Summary()}, newTraceJSON(w.Trace), w.HowFar, newTraceJSON(w.Nearest)})
	} else {
		err = c.printWitness(con, w)
	}
	if w.Trace == nil {
		for _, file := range c.traces.files {
			con.notef("There is no witness, so %s is not written.", file)
		}
		return found.exitCode(), err
	}
	return found.exitCode(), errors.Join(err, c.traces.save(con, w.Trace))
}

func (c *check) printWitness(con *console, w *checker.Witness) error {
	for _, trace := range []*traces.Trace{w.Trace, w.Nearest} {
		if trace == nil {
			continue
		}
		if err := c.traces.tell(con, trace); err != nil {
			return err
		}
		con.printf("\n")
	}
	con.printf("%s\n", con.paint(bold, heading(w.Model)))
	printUnchecked(con, w.Unchecked)
	outcome{Result: w.Result}.printSize(con)
	what := words.OneLine(c.witness)
	switch {
	case w.Trace != nil:
		con.printf("%s a run reaches %s in %s.\n", con.paint(green, "Found:"), what, words.Count(len(w.Trace.Steps), "step", "steps"))
	case w.Verdict == checker.Unknown:
		con.printf("%s no run to %s was found, but the search was cut short: %s\n", con.paint(yellow, "Unknown:"), what, words.OneLine(w.Stopped))
	case !w.Exact:
		con.printf("%s no run through the states that were visited reaches %s.\n", con.paint(red, "None:"), what)
	default:
		con.printf("%s no run reaches %s.\n", con.paint(red, "None:"), what)
	}
	for _, obstacle := range w.HowFar {
		con.printf("%s\n", words.OneLine(obstacle.Message))
	}
	return nil
}
