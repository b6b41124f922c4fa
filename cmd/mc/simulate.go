package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
)

const defaultRuns = 10_000

func simulateCommand() command {
	return command{
		name:    "simulate",
		args:    "MODEL [flags]",
		summary: "hunt for a violation by random runs, at sizes too large to check",
		about: `Takes seeded random runs through MODEL, and shrinks the first that violates a
property. A seed gives the same runs on every machine.

Random runs prove nothing, so it never exits 0: it exits 1 if it finds a
violation, 2 for bad usage or a bad model, and 3 if it finds none.`,
		examples: []string{
			"mc simulate launcher --variant original -D subs=4",
			"mc simulate launcher --show --seed 3",
			"mc simulate worker-reuse --timeout 10m --seed 7 --shard 2/8",
		},
		define: func(flags *pflag.FlagSet) action {
			var s simulate
			configFlags(flags, &s.options.Config)
			sourceFlags(flags, &s.source)
			propertyFlag(flags, &s.options.Properties)
			flags.Uint64Var(&s.options.Seed, "seed", 1, "the number `N` that fixes every run")
			countFlag(flags, &s.options.Runs, "runs", "runs to take, over all shards (default: 10,000, or until --timeout if that is given)", math.MaxInt64)
			countFlag(flags, &s.options.MaxSteps, "max-steps", "cut each run after this many steps (default 10,000)", math.MaxInt32)
			shardFlag(flags, &s.options.Shard, &s.options.Shards, "take only every N-th run, from the I-th")
			flags.BoolVar(&s.merge, "merge", false, "join the shards' JSON files, given in place of MODEL; a lost shard exits 2")
			durationFlag(flags, &s.timeout, "timeout", "stop after this long, such as 10m")
			workersFlag(flags, &s.options.Workers)
			flags.BoolVar(&s.options.Show, "show", false, "show the first run even if it violates nothing; --runs is then 1 by default")
			formatFlag(flags, &s.format)
			s.traces.define(flags)
			return s.run
		},
	}
}

type simulate struct {
	options checker.SimulateOptions
	source  target.Source
	timeout time.Duration
	merge   bool
	format  outputFormat
	traces  traceOutput
}

func (s *simulate) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	if s.merge && len(s.traces.files) > 0 {
		return exitBadInput, usagef("--trace is for the shard that finds the run, and does not go with --merge")
	}
	if s.merge {
		return s.mergeShards(con, args)
	}
	if err := wantModel(args); err != nil {
		return exitBadInput, err
	}
	if err := s.traces.probe(inputsOf(args[0], s.source)...); err != nil {
		return exitBadInput, err
	}
	model, err := loadModel(ctx, con, target.Target{Ref: args[0], Config: s.options.Config, Source: s.source})
	if err != nil {
		return refuse(con, s.format, err)
	}
	result, err := s.hunt(ctx, con, model.Model)
	if err != nil {
		return refuse(con, s.format, err)
	}
	if result.Verdict != checker.Violated {
		result.Remarks = append(result.Remarks, blindSpots(result.Properties)...)
	}
	if s.format == jsonFormat {
		err = con.printJSON(huntJSON{
			sourcedJSON: sourcedJSON{outcome{Result: result}.json(), model.Summary()}, Seed: s.options.Seed, Runs: result.Runs, Run: newTraceJSON(result.Run),
			Shard: max(s.options.Shard, 1), Shards: max(s.options.Shards, 1), Digest: s.digest(model.Files(), result), Interrupted: ctx.Err() != nil,
		})
	} else {
		err = s.print(con, result)
	}
	err = errors.Join(err, s.traces.save(con, cmp.Or(firstTrace(result), result.Run)))
	if result.Verdict == checker.Violated {
		return exitFail, err
	}
	return exitIncomplete, err
}

func (s *simulate) hunt(ctx context.Context, con *console, model *checker.Model) (*checker.Result, error) {
	if s.options.Runs == 0 && s.options.Show {
		s.options.Runs = int64(max(s.options.Shards, 1))
	} else if s.options.Runs == 0 && s.timeout == 0 {
		s.options.Runs = defaultRuns
	}
	ctx, cancel := withTimeout(ctx, s.timeout)
	defer cancel()
	progress := con.progress()
	defer progress.clear()
	s.options.Progress = func(at checker.Progress) {
		progress.show(fmt.Sprintf("%s, %s, %s", words.Count(at.Runs, "run", "runs"), words.Count(at.Transitions, "step", "steps"), at.Elapsed.Round(time.Second)))
	}
	options := s.options
	var remarks []string
	if options.Properties == nil {
		options.Properties, remarks = withoutOnRequest(model, options.Config)
	}
	result, err := model.Simulate(ctx, options)
	if err == nil {
		result.Remarks = append(result.Remarks, remarks...)
	}
	return result, err
}

// blindSpots names the properties for which finding nothing means even less than for the rest.
func blindSpots(properties []checker.PropertyResult) []string {
	var names []string
	for _, property := range properties {
		if property.IsLiveness() {
			names = append(names, property.Name)
		}
	}
	if names == nil {
		return nil
	}
	return []string{"random runs look for no cycle, so they miss any that violates " + strings.Join(names, ", ")}
}

func (s *simulate) print(con *console, result *checker.Result) error {
	if err := printStories(con, result, &s.traces); err != nil {
		return err
	}
	if result.Run != nil {
		if err := s.traces.tell(con, result.Run); err != nil {
			return err
		}
		con.printf("\n")
	}
	con.printf("%s\n", con.paint(bold, heading(result.Model)))
	printUnchecked(con, result.Unchecked)
	printRemarks(con, result.Remarks)
	con.printf("%s with seed %d, %s, %s\n", words.Count(result.Runs, "random run", "random runs"), s.options.Seed,
		words.Count(result.Transitions, "step", "steps"), seconds(result.Elapsed))
	if result.Verdict == checker.Violated {
		con.printf("%s %s\n", con.paint(red, "Violated:"), namesWith(result.Properties, checker.Violated))
	} else {
		printNothingFound(con)
	}
	return nil
}

func printNothingFound(con *console) {
	con.printf("%s no violation found. Random runs prove nothing; mc check does.\n", con.paint(yellow, "Unknown:"))
}
