package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/scaffold"
	"github.com/mc/mc/internal/tools/subject"
)

func startHarness(ctx context.Context, con *console, dir, place, tree string) (exitCode, error) {
	harness, err := scaffold.PlanHarness(dir, place, tree)
	if err != nil {
		return exitBadInput, err
	}
	written, err := harness.Create(dir)
	if err != nil {
		return exitBadInput, err
	}
	con.printf("Wrote into %s:\n  %s\n", words.OneLine(dir), wrap(words.Shell(written...), 2, con.width))

	on := target.Target{Ref: target.PathRef(filepath.Clean(dir)), Source: target.Source{Tree: harness.Tree}}
	if harness.Tree == "" {
		con.printf("Without --source, mc cannot tell what is left to stand in for. This shows it:\n  %s --source \"$(pg_config --includedir-server)\"\n",
			words.OneLine(on.Command(nil)))
		return exitPass, nil
	}
	linked, err := subject.Load(ctx, on)
	if err != nil {
		return exitBadInput, fmt.Errorf("%w\nThe harness is written. Once that is mended, run: %s", err, on.Command(nil))
	}
	printStandIns(ctx, con, linked)
	con.printf("Add the other processes and a property to harness.go, and then:\n  %s\n", words.OneLine(on.Command(nil)))
	return exitPass, nil
}

// printStandIns also takes a short search, which meets what only a run shows: a variable
// of another file, or C that cannot be translated.
func printStandIns(ctx context.Context, con *console, linked *subject.Subject) {
	const longest, mostStates = 10 * time.Second, 100_000
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	printSource(con, linked.Summary())
	missing := linked.Linked.Missing
	if len(missing) > 0 {
		con.printf("Left to stand in for, in c/glue.c, or to ignore (one that no run reaches does no harm):\n  %s\n", wrap(words.Shell(missing...), 2, con.width))
	}
	result, err := linked.Check(ctx, checker.Options{All: true, SkipTraces: true, MaxStates: mostStates})
	if err != nil {
		con.printf("It does not run yet: %s\n", words.OneLine(err.Error()))
		return
	}
	printUnchecked(con, slices.DeleteFunc(slices.Clone(result.Unchecked), func(u checker.Unchecked) bool { return slices.Contains(missing, u.Name) }))
	if len(missing)+len(result.Unchecked) == 0 {
		con.printf("Nothing is left to stand in for.\n")
	}
}
