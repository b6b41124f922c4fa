package main

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/subject"
)

// loadModel loads a model that the command line names, with its C if it names a tree.
func loadModel(ctx context.Context, con *console, on target.Target) (*subject.Subject, error) {
	noteShadowed(con, ".", on.Ref)
	return subject.Load(ctx, on)
}

// noteShadowed warns a user who would take the built-in model's verdicts for those
// of an edited copy in dir.
func noteShadowed(con *console, dir, ref string) {
	if target.Shadowed(dir, ref) {
		con.notef("Note: %[1]s is the built-in model. For the folder of that name, write ./%[1]s.", ref)
	}
}

// sourceFlags declares --source, and the flags that go with it.
func sourceFlags(flags *pflag.FlagSet, source *target.Source) {
	flags.StringVar(&source.Tree, "source", "", "run the C of the PostgreSQL source `TREE`; MODEL is then a protocol, or a harness of your own")
	linkFlags(flags, source)
}

func linkFlags(flags *pflag.FlagSet, source *target.Source) {
	flags.StringArrayVar(&source.Patches, "patch", nil, "apply the patch or mailbox `FILE` to the tree, in memory; may be repeated")
	flags.StringArrayVar(&source.Ignore, "ignore", nil, "let calls of the C `FUNCTION` do nothing; may be repeated")
	flags.StringArrayVar(&source.Also, "also", nil, "run the functions in the tree's `FILE.c` too; may be repeated")
}

// inputsOf lists the files that an output must not replace.
func inputsOf(ref string, source target.Source) []string {
	return append([]string{ref}, source.Patches...)
}

// printSource says how much of the C a verdict speaks of.
func printSource(con *console, source *subject.Summary) {
	if source != nil {
		con.printf("%s\n", con.paint(faint, words.OneLine(fmt.Sprintf("PostgreSQL %s: %s run from the C, %d replaced or ignored",
			source.Version, words.Count(len(source.Functions), "function", "functions"), len(source.Assumed)))))
	}
}

// sourcedJSON is an outcome with the C that it speaks of.
type sourcedJSON struct {
	outcomeJSON
	Source *subject.Summary `json:"source,omitempty"`
}
