package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/drift"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/report"
)

func driftCommand() command {
	return command{
		name:    "drift",
		args:    "SOURCE_DIR [MODEL]... [flags]",
		summary: "find the C that has changed since the models were read against it",
		about: `Lists the functions in the PostgreSQL tree SOURCE_DIR that the models mirror and
that have changed, moved or vanished, each with the model's line to reread, and
new callers of SetLatch and the other modelled primitives. Comments and layout do
not count. With no MODEL it takes every built-in one; their digests are built in.

Exits 0 if nothing has drifted, 1 if something has, 2 for bad usage, and 3 if
--accept was interrupted.`,
		examples: []string{
			"mc drift ~/postgres",
			"mc drift ~/postgres launcher --format github",
			"mc drift ~/postgres ./mypatch --accept",
		},
		define: func(flags *pflag.FlagSet) action {
			var d driftRun
			flags.BoolVar(&d.options.Accept, "accept", false, "record the tree in the lock file, as reviewed")
			flags.StringVar(&d.options.LockFile, "lock", "", "the lock `FILE`, which adds to the built-in digests (default "+drift.DefaultLockFile+", if there is one)")
			flags.StringVar(&d.options.Release, "release", "", "the tree's `NAME` in the lock file (default: its version)")
			choiceFlag(flags, &d.format, "format", "what to print", report.Formats()...)
			return d.run
		},
	}
}

type driftRun struct {
	options drift.Options
	format  report.Format
}

func (d *driftRun) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	if len(args) == 0 {
		return exitBadInput, usagef("SOURCE_DIR is missing")
	}
	found, err := d.compare(ctx, con, args[0], args[1:])
	if errors.Is(err, context.Canceled) {
		con.notef("mc: interrupted, so nothing is recorded")
		return exitIncomplete, nil
	}
	if err != nil && d.format == report.Text {
		return exitBadInput, err
	}
	r := report.Report{Tool: "mc drift", Version: version(), Cases: found}
	if err != nil {
		// Whoever reads the report must not take a refusal for an empty pass.
		r.Cases = []report.Case{{Name: args[0], Outcome: report.Broken, Message: err.Error()}}
	}
	return exitCode(r.Outcome().ExitCode()), errors.Join(err, d.print(con, r))
}

func (d *driftRun) compare(ctx context.Context, con *console, dir string, models []string) ([]report.Case, error) {
	mirrors, err := mirrorsOf(ctx, con, models)
	if err != nil {
		return nil, err
	}
	found, release, err := drift.Check(ctx, dir, mirrors, d.options)
	if err != nil {
		return nil, err
	}
	if d.options.Accept {
		con.notef("recorded release %s in %s", release, words.OneLine(d.options.Path()))
	}
	if d.format == report.Text {
		con.printf("%s (%s): %s, compared with %s\n", words.OneLine(dir), words.OneLine(release),
			words.Count(len(mirrors), "mirrored function", "mirrored functions"), cmp.Or(found.Release, "no recorded release"))
	}
	var cases []report.Case
	for _, f := range found.Findings {
		c := report.Case{Suite: f.Suite, Name: f.Name, Outcome: report.Passed, Rule: f.Rule, Message: f.Message, Detail: f.Detail, Place: report.Place(f.Place)}
		if f.Drifted() {
			c.Outcome, c.RuleDoc = report.Failed, "The C differs from the release that the model was read against ("+f.Rule+")."
		}
		cases = append(cases, c)
	}
	return cases, nil
}

func mirrorsOf(ctx context.Context, con *console, models []string) ([]drift.Mirror, error) {
	if len(models) == 0 {
		models = checker.Builtins()
	}
	var files []checker.File
	for _, ref := range models {
		model, err := loadModel(ctx, con, target.Target{Ref: ref})
		if err != nil {
			return nil, err
		}
		files = append(files, model.Files()...)
	}
	return drift.Mirrors(files)
}

// print leaves the functions that have not drifted out of the text, where they would bury the rest.
func (d *driftRun) print(con *console, r report.Report) error {
	options := report.Options{Color: con.color, Width: con.columns}
	if d.format != report.Text {
		return report.Write(con.stdout, r, d.format, options)
	}
	for _, c := range r.Cases {
		if c.Outcome == report.Passed {
			continue
		}
		if err := report.WriteCase(con.stdout, c, options); err != nil {
			return err
		}
	}
	if err := report.WriteSummary(con.stdout, r, options); err != nil {
		return err
	}
	if r.Outcome() == report.Failed {
		con.printf("Once the models agree with this tree, record it by running again with --accept.\n")
	}
	return nil
}
