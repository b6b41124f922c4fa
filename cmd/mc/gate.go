package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/atomicfile"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/tools/gate"
	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/internal/tools/shards"
)

func gateCommand() command {
	return command{
		name:    "gate",
		args:    "[FILE] [flags]",
		summary: "check that every verdict is the one that mc.toml expects",
		about: `Runs every check in FILE (default mc.toml), or in the mc.toml of that folder.
The limits apply to each check.

  version = 1

  [[check]]
  model = "launcher"                        # or a path, relative to this file
  variant = "original"
  params = { subs = 2 }
  expect = { no-lost-wakeup = "violated" }  # the other properties must hold

Exits 0 if every verdict is as expected, 1 if one differs in either direction,
2 for a bad file or model, and 3 if a search was cut short or a shard is missing.`,
		examples: []string{
			"mc gate --traces traces",
			"mc gate --format junit > mc.xml",
			"mc gate --update",
			"mc gate --shard 1/2 --format json > 1.json",
			"mc gate --merge 1.json 2.json",
		},
		define: func(flags *pflag.FlagSet) action {
			var g gateRun
			choiceFlag(flags, &g.format, "format", "what to print", report.Formats()...)
			flags.StringVar(&g.traceDir, "traces", "", "save each unexpected violation in `DIR`, as a page and for mc replay")
			flags.BoolVar(&g.update, "update", false, "rewrite the file to expect what is found")
			flags.BoolVar(&g.options.Strict, "strict", false, "fail a vacuous pass, as strict = true in the file does")
			shardFlag(flags, &g.shard, &g.shards, "run only the I-th of N even parts")
			flags.BoolVar(&g.merge, "merge", false, "join the shards' JSON files, given in place of FILE")
			searchFlags(flags, &g.options.Search, &g.options.Timeout)
			return g.run
		},
	}
}

type gateRun struct {
	options       gate.Options
	format        report.Format
	traceDir      string
	update, merge bool
	shard, shards int

	// changes holds what --update has turned round so far.
	changes []gate.Change
}

func (g *gateRun) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	switch {
	case g.merge && (g.update || g.shards > 0):
		return exitBadInput, usagef("--merge goes with neither --update nor --shard")
	case g.update && g.shards > 0:
		return exitBadInput, usagef("--update needs the whole gate, not one --shard")
	case g.merge:
		return g.mergeShards(con, args)
	case len(args) == 0:
		args = []string{gate.DefaultFile}
	}
	if err := wantArgs(args, "FILE"); err != nil {
		return exitBadInput, err
	}
	path := gate.Locate(args[0])
	opened, err := gate.Open(path)
	if errors.Is(err, fs.ErrNotExist) && path == gate.DefaultFile {
		err = errors.New("there is no mc.toml here; name a gate file, or start one with mc new")
	}
	if err == nil {
		err = g.probeOutputs(opened)
	}
	if err != nil {
		return g.refuse(con, path, err)
	}
	for _, model := range opened.Models() {
		noteShadowed(con, filepath.Dir(path), model)
	}

	run, err := g.search(ctx, con, opened)
	for _, warning := range opened.Warnings() {
		con.notef("Warning: %s", warning)
	}
	if g.update {
		err = errors.Join(err, g.rewrite(con, opened, run))
	}
	if g.format == report.Text {
		return exitCode(run.Outcome.ExitCode()), errors.Join(err, report.WriteSummary(con.stdout, run.Report(version()), con.reportOptions()))
	}
	return g.finish(con, run, err)
}

// refuse gives a CI system a report that shows the error, not an empty file.
func (g *gateRun) refuse(con *console, path string, err error) (exitCode, error) {
	if g.format == report.Text {
		return exitBadInput, err
	}
	return g.finish(con, gate.Refusal(path, err), err)
}

func (g *gateRun) finish(con *console, run *gate.Run, err error) (exitCode, error) {
	return exitCode(run.Outcome.ExitCode()), errors.Join(err, run.Write(con.stdout, g.format, version(), con.reportOptions()))
}

func (g *gateRun) probeOutputs(opened *gate.Gate) error {
	if g.update {
		if err := errors.Join(opened.Updatable(), atomicfile.Probe(opened.Path)); err != nil {
			return err
		}
	}
	return prepareTraceDir(g.traceDir)
}

// prepareTraceDir makes the folder of a --traces flag, if one is given.
func prepareTraceDir(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("--traces: %w", err)
	}
	return atomicfile.Probe(filepath.Join(dir, "trace.html"))
}

// search runs the shard's checks. In text, each is shown as soon as it ends.
func (g *gateRun) search(ctx context.Context, con *console, opened *gate.Gate) (*gate.Run, error) {
	// Most checks are small, and leave much garbage on a small heap.
	defer debug.SetGCPercent(debug.SetGCPercent(300))
	run := opened.NewRun(max(g.shard, 1), max(g.shards, 1))
	progress := con.progress()
	var failures []error
	indexes := run.Indexes()
	for n, index := range indexes {
		if con.stdout.err != nil && !g.update && g.traceDir == "" {
			break // nobody would learn the rest
		}
		label := fmt.Sprintf("[%d/%d] %s", n+1, len(indexes), opened.Name(index))
		g.options.Search.Progress = func(at checker.Progress) { progress.searchOf(label, at) }
		begun := ctx.Err() == nil
		result := opened.Search(ctx, index, g.options)
		progress.clear()
		if g.update {
			g.changes = append(g.changes, result.Accept()...)
		}
		failures = append(failures, g.saveTraces(&result))
		run.Add(result)
		if g.format == report.Text && begun {
			failures = append(failures, report.WriteCase(con.stdout, result.Case(), con.reportOptions()))
		} else if result.Error != "" {
			con.notef("%s: %s", result.Place, words.OneLine(result.Error))
		}
	}
	return run, errors.Join(failures...)
}

func (g *gateRun) saveTraces(result *gate.Result) error {
	if g.traceDir == "" {
		return nil
	}
	return result.SaveTraces(g.traceDir)
}

func (g *gateRun) rewrite(con *console, opened *gate.Gate, run *gate.Run) error {
	rewritten, err := opened.Update(run)
	switch {
	case err != nil:
		return err
	case !rewritten:
		con.notef("%s is unchanged.", opened.Path)
		return nil
	}
	con.notef("Updated %s.", opened.Path)
	for _, change := range g.changes {
		con.notef("  %s", words.OneLine(fmt.Sprintf("%s: %s: %s, was %s", change.Check, change.Property, change.To, change.From)))
	}
	return nil
}

func (g *gateRun) mergeShards(con *console, paths []string) (exitCode, error) {
	if len(paths) == 0 {
		return exitBadInput, usagef("--merge needs the shards' JSON files")
	}
	run, err := gate.Merge(paths)
	if bad, ok := errors.AsType[*shards.Error](err); ok {
		return g.refuse(con, bad.Path, err)
	}
	if err == nil {
		err = prepareTraceDir(g.traceDir)
	}
	if err != nil {
		return g.refuse(con, paths[0], err)
	}
	for i := range run.Checks {
		err = errors.Join(err, g.saveTraces(&run.Checks[i]))
	}
	return g.finish(con, run, err)
}
