package main

import (
	"context"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/gate"
	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/internal/tools/scaffold"
)

func newCommand() command {
	return command{
		name:    "new",
		args:    "DIR [flags]",
		summary: "start a model of your own, a harness for your C, or a design from a built-in model",
		about: `Writes a small commented model into DIR, with an mc.toml that expects its present
verdicts and a go.mod for Go's tools. It never overwrites a file.

With --for it writes a harness, which runs C, and lists what is left to stand in for.`,
		examples: []string{
			"mc new mymodel", "mc new mypatch --from launcher", "mc new mypatch --from parallel-apply --with-pg",
			`mc new harness --for worker.c:worker_main --source "$(pg_config --includedir-server)"`,
		},
		define: func(flags *pflag.FlagSet) action {
			var options scaffold.Options
			flags.StringVar(&options.From, "from", "", "start from the built-in `MODEL`, with a gate that has its faults and commands switched on")
			flags.BoolVar(&options.WithPG, "with-pg", false, "copy PostgreSQL's primitives (latches, locks, queues, worker slots) too, into DIR/pg")
			place := flags.String("for", "", "write a harness that runs this function of C, `FILE.c:FUNCTION`")
			tree := flags.String("source", "", "with --for: the PostgreSQL source `TREE`, or an installed build's server headers")
			return func(ctx context.Context, con *console, args []string) (exitCode, error) {
				if err := wantArgs(args, "DIR"); err != nil {
					return exitBadInput, err
				}
				if args[0] == "" {
					return exitBadInput, usagef("DIR is empty")
				}
				if filepath.Ext(args[0]) == ".go" {
					return exitBadInput, usagef("%s looks like a file, but mc new writes a folder", args[0])
				}
				switch {
				case flags.Changed("for") && options != (scaffold.Options{}):
					return exitBadInput, usagef("--for goes with neither --from nor --with-pg")
				case flags.Changed("for"):
					return startHarness(ctx, con, args[0], *place, *tree)
				case *tree != "":
					return exitBadInput, usagef("--source needs --for")
				}
				return startModel(ctx, con, args[0], options)
			}
		},
	}
}

func startModel(ctx context.Context, con *console, dir string, options scaffold.Options) (exitCode, error) {
	written, err := scaffold.Create(dir, options)
	if err != nil {
		return exitBadInput, err
	}
	con.printf("Wrote into %s:\n  %s\n", words.OneLine(dir), wrap(words.Shell(written...), 2, con.width))

	gateFile := filepath.Join(dir, gate.DefaultFile)
	// A built-in model's gate comes with its verdicts.
	outcome := report.Passed
	if options.From == "" {
		if outcome, err = recordVerdicts(ctx, con, gateFile); err != nil {
			return exitBadInput, err
		}
	}
	if outcome != report.Passed {
		con.printf("The model's verdicts are not recorded yet. Before you edit it, run:\n  %s\n", words.Shell("mc", "gate", gateFile, "--update"))
		return exitIncomplete, nil
	}
	con.printf("Its mc.toml expects the present verdicts. Edit the model, and then:\n  %s\n  %s\n",
		words.Shell("mc", "check", target.PathRef(filepath.Clean(dir))), words.Shell("mc", "gate", gateFile))
	return exitPass, nil
}

// recordVerdicts is mc gate --update, so that the gate shows what an edit changes.
func recordVerdicts(ctx context.Context, con *console, gateFile string) (report.Outcome, error) {
	opened, err := gate.Open(gateFile)
	if err != nil {
		return report.Broken, err
	}
	progress := con.progress()
	defer progress.clear()
	options := gate.Options{Timeout: 2 * time.Minute, Search: checker.Options{
		SkipTraces: true,
		Progress:   func(at checker.Progress) { progress.searchOf("recording the verdicts", at) },
	}}
	run := opened.NewRun(1, 1)
	for _, index := range run.Indexes() {
		result := opened.Search(ctx, index, options)
		result.Accept()
		run.Add(result)
	}
	_, err = opened.Update(run)
	return run.Outcome, err
}
