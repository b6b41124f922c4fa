package gate

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/report"
)

// Options tunes and limits each search of a gate.
type Options struct {
	// Search is used for its threads, reduction, limits and progress.
	Search checker.Options
	// Timeout is for each check; 0 means no limit.
	Timeout time.Duration
	// Strict makes every check strict, whatever the file says.
	Strict bool
}

// Search runs the check with this index. Once ctx has ended, it gives an
// incomplete result at once.
func (g *Gate) Search(ctx context.Context, index int, options Options) Result {
	c := g.loaded[index]
	result := Result{
		Number:  index + 1,
		Name:    g.Name(index),
		Place:   report.Place{File: relative(c.Path), Line: c.table.line},
		Model:   c.description.Name,
		Variant: c.description.Variant,
		Params:  target.ParamsOf(c.description.Params),
		Strict:  c.Strict || options.Strict,
	}
	if ctx.Err() != nil {
		result.Stopped = "it was interrupted before it began"
	} else if found, err := c.search(ctx, options); err != nil {
		result.Error = err.Error()
	} else {
		c.record(&result, found)
	}
	result.Command = c.command(result)
	result.Outcome = result.judge()
	return result
}

func (c loadedCheck) search(ctx context.Context, options Options) (*checker.Result, error) {
	if options.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, options.Timeout)
		defer cancel()
	}
	search := options.Search
	search.Config, search.Properties, search.All = c.Config, c.Properties, true
	search.Strict = c.Strict || options.Strict
	return c.model.Check(ctx, search)
}

func (c loadedCheck) record(result *Result, found *checker.Result) {
	result.Stopped, result.States, result.Seconds = found.Stopped, found.States, found.Elapsed.Seconds()
	for _, vacuity := range found.Vacuous {
		result.Vacuous = append(result.Vacuous, vacuity.Message)
	}
	paths := c.model.Paths()
	for _, p := range found.Properties {
		property := Property{Name: p.Name, Kind: p.Kind, Doc: p.Doc, Expected: c.Expected(p.Name), Verdict: p.Verdict}
		if path := paths[p.Position.File]; path != "" {
			property.Place = report.Place{File: path, Line: p.Position.Line}
		}
		if property.differs() && p.Trace != nil {
			property.Trace, result.TracePaths = p.Trace, paths
		}
		result.Properties = append(result.Properties, property)
	}
}

// command is the narrowest mc check that shows what went wrong.
func (c loadedCheck) command(result Result) string {
	var differing, flags []string
	for _, property := range result.differing() {
		differing = append(differing, property.Name)
	}
	if len(differing) == 1 {
		return c.target.Command(differing)
	}
	flags = append(flags, "--all")
	if len(differing) > 0 {
		return c.target.Command(differing, flags...)
	}
	if result.Strict {
		flags = append(flags, "--strict")
	}
	return c.target.Command(c.Properties, flags...)
}

// relative shortens a path beneath the working directory, as CI systems want it.
func relative(path string) string {
	if dir, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if short, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(short) {
			return short
		}
	}
	return filepath.Clean(path)
}
