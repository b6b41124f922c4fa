package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/atomicfile"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/drift"
	"github.com/mc/mc/internal/tools/report"
)

const defaultLockFile = "mc.lock"

func driftCommand() command {
	return command{
		name:    "drift",
		args:    "SOURCE_DIR [MODEL]... [flags]",
		summary: "find the C that has changed since the models were read against it",
		about: `Lists the functions in the PostgreSQL tree SOURCE_DIR that the models mirror and
that have changed, moved or vanished, each with the model's line to reread, and
new callers of SetLatch and the other modelled primitives. Comments and layout do
not count. With no MODEL it takes every built-in one; their digests are built in.

Exits 0 if nothing has drifted, 1 if something has, and 2 for bad usage.`,
		examples: []string{
			"mc drift ~/postgres",
			"mc drift ~/postgres launcher --format github",
			"mc drift ~/postgres ./mypatch --accept",
		},
		define: func(flags *pflag.FlagSet) action {
			var d driftRun
			flags.BoolVar(&d.accept, "accept", false, "record the tree in the lock file, as reviewed")
			flags.StringVar(&d.lockFile, "lock", "", "the lock `FILE`, which adds to the built-in digests (default "+defaultLockFile+", if there is one)")
			flags.StringVar(&d.release, "release", "", "the tree's `NAME` in the lock file (default: its version)")
			choiceFlag(flags, &d.format, "format", "what to print", report.Formats()...)
			return d.run
		},
	}
}

type driftRun struct {
	accept            bool
	lockFile, release string
	format            report.Format
}

func (d *driftRun) run(_ context.Context, con *console, args []string) (exitCode, error) {
	if len(args) == 0 {
		return exitBadInput, usagef("SOURCE_DIR is missing")
	}
	found, err := d.compare(con, args[0], args[1:])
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

func (d *driftRun) compare(con *console, dir string, models []string) ([]report.Case, error) {
	mirrors, err := mirrorsOf(con, models)
	if err != nil {
		return nil, err
	}
	builtin, err := drift.Builtin()
	if err != nil {
		return nil, err
	}
	own, err := d.readLock()
	if err != nil {
		return nil, err
	}
	tree, err := drift.OpenTree(dir)
	if err != nil {
		return nil, err
	}
	tree.Release = cmp.Or(d.release, tree.Release)
	survey, err := drift.NewSurvey(tree, mirrors, builtin.With(own.Releases...))
	if err != nil {
		return nil, err
	}
	if d.accept {
		if own, err = d.record(con, survey, own); err != nil {
			return nil, err
		}
		if survey, err = drift.NewSurvey(tree, mirrors, builtin.With(own.Releases...)); err != nil {
			return nil, err
		}
	}
	found := survey.Compare()
	if d.format == report.Text {
		con.printf("%s (%s): %s, compared with %s\n", words.OneLine(dir), words.OneLine(tree.Release),
			words.Count(len(mirrors), "mirrored function", "mirrored functions"), cmp.Or(found.Release, "no recorded release"))
	}
	return found.Cases, nil
}

func mirrorsOf(con *console, models []string) ([]drift.Mirror, error) {
	if len(models) == 0 {
		models = checker.Builtins()
	}
	var files []checker.File
	for _, ref := range models {
		model, err := loadModel(con, ref)
		if err != nil {
			return nil, err
		}
		files = append(files, model.Files()...)
	}
	return drift.Mirrors(files)
}

// readLock takes a missing file for an empty one, unless it was named to be read.
func (d *driftRun) readLock() (drift.Lock, error) {
	name := cmp.Or(d.lockFile, defaultLockFile)
	text, err := os.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && (d.accept || d.lockFile == ""):
		return drift.Lock{}, nil
	case err != nil:
		return drift.Lock{}, fmt.Errorf("cannot read the lock file: %w", err)
	}
	return drift.ReadLock(name, text)
}

func (d *driftRun) record(con *console, survey *drift.Survey, own drift.Lock) (drift.Lock, error) {
	release, err := survey.Release()
	if err != nil {
		return own, err
	}
	name := cmp.Or(d.lockFile, defaultLockFile)
	own = own.With(release)
	if err := atomicfile.Write(name, own.Write); err != nil {
		return own, err
	}
	con.notef("recorded release %s in %s", release.Name, words.OneLine(name))
	return own, nil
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
