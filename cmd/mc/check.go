package main

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/atomicfile"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/cover"
)

func checkCommand() command {
	return command{
		name:    "check",
		args:    "MODEL [flags]",
		summary: "prove a model's properties, or show a run that breaks one",
		about: `Explores every interleaving of MODEL: a built-in name (see mc list), a .go file
or a folder. It stops at the first violation unless --all is given.

Exits 0 if every property holds, 1 if one is violated, 2 for bad usage or a bad
model, and 3 if a limit or Ctrl-C cut the search short. With --witness it exits 0
if there is such a run, and 1 if there is none.`,
		examples: []string{
			"mc check launcher --variant original",
			"mc check launcher --variant restore-latch -D subs=2 --format json",
			"mc check launcher --source ~/postgres",
			"mc check ./mypatch --trace bug.html --trace bug.json",
			"mc check ./mypatch --witness launch.go:40",
			"mc check launcher -D subs=4 --timeout 10m --checkpoint launcher.ckpt",
		},
		define: func(flags *pflag.FlagSet) action {
			var c check
			configFlags(flags, &c.options.Config)
			sourceFlags(flags, &c.source)
			propertyFlag(flags, &c.options.Properties)
			flags.BoolVar(&c.options.All, "all", false, "go on after a violation, to decide every property")
			flags.BoolVar(&c.strict, "strict", false, "fail if a pass is vacuous, as when a process never takes a step")
			flags.StringVar(&c.witness, "witness", "", "show a run that meets the Sometimes property `WHAT`, or executes the line FILE:LINE")
			flags.BoolVar(&c.options.Profile, "profile", false, "say which variables, processes and lines the states come from")
			formatFlag(flags, &c.format)
			c.traces.define(flags)
			flags.StringVar(&c.coverFile, "cover", "", "write which statements ran to `FILE`, as a Go cover profile")
			searchFlags(flags, &c.options, &c.timeout)
			choiceFlag(flags, &c.options.Store, "store", "how states are kept (the last is not exact)",
				checker.StoreFast, checker.StoreCompact, checker.StoreDisk, checker.StoreFingerprint)
			flags.StringVar(&c.options.Checkpoint, "checkpoint", "", "save the search to `FILE` at intervals, and when it is cut short")
			durationFlag(flags, &c.options.CheckpointEvery, "checkpoint-every", "the interval (default 5m)")
			flags.StringVar(&c.options.Resume, "resume", "", "go on from the checkpoint `FILE`")
			return c.run
		},
	}
}

type check struct {
	options   checker.Options
	source    target.Source
	timeout   time.Duration
	strict    bool
	format    outputFormat
	traces    traceOutput
	coverFile string
	witness   string
}

func (c *check) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	if err := wantModel(args); err != nil {
		return exitBadInput, err
	}
	if err := c.probeOutputs(args[0]); err != nil {
		return exitBadInput, err
	}
	model, err := loadModel(ctx, con, target.Target{Ref: args[0], Config: c.options.Config, Source: c.source})
	if err != nil {
		return refuse(con, c.format, err)
	}
	if c.witness != "" {
		return c.runWitness(ctx, con, model)
	}
	result, err := c.search(ctx, con, model.Model)
	if err != nil {
		return refuse(con, c.format, err)
	}

	coverErr := c.saveCoverage(con, model.Model, result)
	found := outcome{Result: result, options: c.options, strict: c.strict, source: model.Summary()}
	if c.format == jsonFormat {
		err = con.printJSON(sourcedJSON{found.json(), found.source})
	} else {
		err = found.print(con, &c.traces)
	}
	return found.exitCode(), errors.Join(coverErr, err, c.traces.save(con, firstTrace(result)))
}

func (c *check) probeOutputs(ref string) error {
	if c.options.CheckpointEvery != 0 && c.options.Checkpoint == "" {
		return usagef("--checkpoint-every needs --checkpoint")
	}
	if err := c.traces.probe(ref, c.options.Resume); err != nil {
		return err
	}
	if err := probeOutputs([]string{c.coverFile}, c.options.Resume); err != nil {
		return err
	}
	return probeOutputs(append([]string{c.coverFile, c.options.Checkpoint}, c.traces.files...), inputsOf(ref, c.source)...)
}

func (c *check) search(ctx context.Context, con *console, model *checker.Model) (*checker.Result, error) {
	ctx, cancel := withTimeout(ctx, c.timeout)
	defer cancel()
	progress := con.progress()
	defer progress.clear()
	c.options.Progress = progress.search
	c.options.Warn = func(message string) { con.notef("mc: %s", words.OneLine(message)) }
	c.options.Strict = c.strict
	c.options.Cover = c.coverFile != ""
	options := c.options
	var remarks []string
	if options.Properties == nil && !options.All {
		options.Properties, remarks = withoutOnRequest(model, options.Config)
	}
	result, err := model.Check(ctx, options)
	if err == nil {
		result.Remarks = append(result.Remarks, remarks...)
	}
	return result, err
}

// saveCoverage writes the profile, and the summary where it cannot spoil JSON.
func (c *check) saveCoverage(con *console, model *checker.Model, result *checker.Result) error {
	if c.coverFile == "" {
		return nil
	}
	statements := cover.Relevant(model.Files(), result.Coverage)
	err := atomicfile.Write(c.coverFile, func(w io.Writer) error {
		return cover.WriteProfile(w, model.Files(), statements)
	})
	if err != nil {
		return err
	}
	title := "Statements that ran:"
	if !result.Complete {
		title = "Statements that ran before the search stopped; more may be reachable:"
	}
	var summary strings.Builder
	if err := cover.WriteSummary(&summary, statements); err != nil {
		return err
	}
	if c.format == jsonFormat {
		con.notef("%s\n%s", title, &summary)
	} else {
		con.printf("%s\n%s\n", title, &summary)
	}
	return nil
}
