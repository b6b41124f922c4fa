package main

import (
	"context"
	"errors"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/internal/tools/review"
)

func reviewCommand() command {
	return command{
		name:    "review",
		args:    "TREE [flags]",
		summary: "find what a patch to PostgreSQL breaks, by running its own C",
		about: `Checks the PostgreSQL source TREE and its base in a list of scenarios, for each
protocol that their difference can affect. The base is where the git branch left
its upstream, or else HEAD. With --patch it is the tree as it stands. Nothing in
the tree is run or written. The limits apply to each search.

Exits 0 if nothing got worse and every changed line of protocol code was run, 1 if
a property that holds in the base is violated, 2 for bad usage, a patch that does
not apply or C that does not parse, and 3 if something was not checked.`,
		examples: []string{
			"mc review ~/postgres --patch v3-0001-tidy-the-attach-wait.patch",
			"mc review ~/postgres --base origin/master --traces traces",
			"mc review ~/postgres --large --shard 1/2 --format json > 1.json",
			"mc review --merge 1.json 2.json",
		},
		define: func(flags *pflag.FlagSet) action {
			var r reviewRun
			flags.StringVar(&r.options.Base, "base", "", "compare with this git revision or folder, `REV|DIR`")
			linkFlags(flags, &r.options.Source)
			flags.StringArrayVar(&r.options.Only, "only", nil, "check only `PROTOCOL`, or the harness in a folder; may be repeated")
			flags.BoolVar(&r.options.Large, "large", false, "also search the scenarios that take long")
			flags.BoolVar(&r.options.FailFast, "fail-fast", false, "stop at the first scenario that finds a regression")
			flags.BoolVar(&r.allowUnchecked, "allow-unchecked", false, "only warn of changed lines that were not run")
			choiceFlag(flags, &r.format, "format", "what to print", report.Formats()...)
			flags.StringVar(&r.traceDir, "traces", "", "save each regression in `DIR`, as a page and for mc replay")
			shardFlag(flags, &r.shard, &r.shards, "search only the I-th of N even parts")
			flags.BoolVar(&r.merge, "merge", false, "join the shards' JSON files, given in place of TREE")
			flags.BoolVar(&r.noCache, "no-cache", false, "neither use nor keep the results of earlier reviews")
			searchFlags(flags, &r.options.Search, &r.options.Timeout)
			return func(ctx context.Context, con *console, args []string) (exitCode, error) {
				for _, name := range []string{"base", "patch", "ignore", "also", "only", "large", "shard", "fail-fast"} {
					if r.merge && flags.Changed(name) {
						return exitBadInput, usagef("--%s is for the shards, and does not go with --merge", name)
					}
				}
				return r.run(ctx, con, args)
			}
		},
	}
}

type reviewRun struct {
	options                        review.Options
	format                         report.Format
	traceDir                       string
	allowUnchecked, merge, noCache bool
	shard, shards                  int
}

func (r *reviewRun) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	if r.merge && len(args) == 0 {
		return exitBadInput, usagef("--merge needs the shards' JSON files")
	}
	if r.options.FailFast && r.shards > 0 {
		return exitBadInput, usagef("the merge needs each shard whole, so --fail-fast does not go with --shard")
	}
	if !r.merge {
		if err := wantTree(args, r.options.Patches); err != nil {
			return exitBadInput, err
		}
	}
	if err := prepareTraceDir(r.traceDir); err != nil {
		return r.refuse(con, err)
	}
	conclude := r.search
	if r.merge {
		conclude = r.mergeShards
	}
	found, err := conclude(ctx, con, args)
	if err != nil && ctx.Err() != nil {
		_, err = r.refuse(con, errors.New("interrupted"))
		con.notef("%s", explainError(err))
		return exitIncomplete, nil //nolint:nilerr // an interrupt is exit 3, not an error
	}
	if err != nil {
		return r.refuse(con, err)
	}
	if r.traceDir != "" {
		err = found.SaveTraces(r.traceDir)
	}
	return exitCode(found.Verdict().ExitCode()), errors.Join(err, r.print(con, found))
}

// wantTree knows the slip of --patch *.patch, which the shell makes several arguments.
func wantTree(args, patches []string) error {
	if len(args) > 1 && (len(patches) > 0 || inputKinds[filepath.Ext(args[1])] == "a patch") {
		return usagef("unexpected argument %q; each patch needs its own --patch, or give a series as: cat *.patch | mc review TREE --patch -", args[1])
	}
	return wantArgs(args, "TREE")
}

// search shows each scenario as soon as it ends, if the format is text.
func (r *reviewRun) search(ctx context.Context, con *console, args []string) (*review.Conclusion, error) {
	// The programs stay in memory while the interpreter makes garbage, and each collection marks them all.
	defer debug.SetGCPercent(debug.SetGCPercent(200))
	progress := con.progress()
	defer progress.clear()
	r.options.Tree, r.options.Progress = args[0], progress.show
	if !r.noCache {
		r.options.CacheDir = review.DefaultCacheDir()
	}
	prepared, err := review.Prepare(ctx, r.options)
	if err != nil {
		return nil, err
	}
	progress.interrupt(func() { r.printHeading(con, &prepared.Plan) })
	shard, shards := max(r.shard, 1), max(r.shards, 1)
	results, err := prepared.Search(ctx, shard, shards, func(result review.Result) {
		if ctx.Err() == nil {
			progress.interrupt(func() { r.printScenario(con, &prepared.Plan, result) })
		}
	})
	if err != nil {
		return nil, err
	}
	return review.Conclude(&prepared.Plan, results, shard, shards, r.allowUnchecked), nil
}

func (r *reviewRun) mergeShards(_ context.Context, con *console, paths []string) (*review.Conclusion, error) {
	found, err := review.Merge(paths, r.allowUnchecked)
	if err != nil {
		return nil, err
	}
	r.printHeading(con, found.Plan)
	for _, result := range found.Results {
		r.printScenario(con, found.Plan, result)
	}
	return found, nil
}

func (r *reviewRun) printHeading(con *console, plan *review.Plan) {
	if r.format == report.Text {
		con.printf("%s", plan.Heading())
	}
}

func (r *reviewRun) printScenario(con *console, plan *review.Plan, result review.Result) {
	if r.format == report.Text {
		_ = report.WriteCase(con.stdout, plan.Case(result), con.reportOptions()) // the console remembers a failed write
	}
}

func (r *reviewRun) print(con *console, found *review.Conclusion) error {
	switch r.format {
	case report.Text:
		return found.WriteText(con.stdout, con.reportOptions())
	case report.JSON:
		return found.WriteJSON(con.stdout, r.shards > 0)
	default:
		return report.Write(con.stdout, found.Report(version()), r.format, con.reportOptions())
	}
}

// refuse gives a CI system a report that shows the error, not an empty file.
func (r *reviewRun) refuse(con *console, err error) (exitCode, error) {
	switch r.format {
	case report.Text:
		return exitBadInput, err
	case report.JSON:
		return exitBadInput, errors.Join(err, review.WriteRefusalJSON(con.stdout, err))
	default:
		refusal := report.Report{Tool: "mc review", Version: version(), Cases: []report.Case{{Name: "review", Outcome: report.Broken, Message: err.Error()}}}
		return exitBadInput, errors.Join(err, report.Write(con.stdout, refusal, r.format, con.reportOptions()))
	}
}
