package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/subject"
	"github.com/mc/mc/traces"
)

func replayCommand() command {
	return command{
		name:    "replay",
		args:    "FILE [flags]",
		summary: "run a saved trace again, also on another variant or an edited model",
		about: `Takes the steps of FILE, which --trace FILE.json saved, on the model as it is
now, and says at which step and why the run parts.

Exits 1 if the run still violates its property, 0 if it does not, 2 for bad
usage or a bad file, and 3 if interrupted. Exit 0 speaks of this one run only.`,
		examples: []string{
			"mc check launcher --variant original --trace bug.json",
			"mc replay bug.json --variant restore-latch",
			"mc replay bug.json --model ./mypatch",
			"mc replay bug.json --as-saved --trace bug.html",
		},
		define: func(flags *pflag.FlagSet) action {
			var r replay
			flags.StringVar(&r.ref, "model", "", "replay on `MODEL` (default: the trace's)")
			flags.StringVar(&r.config.Variant, "variant", "", "the design, by `NAME` (default: the trace's)")
			paramsFlag(flags, &r.config.Params)
			sourceFlags(flags, &r.source)
			flags.BoolVar(&r.asSaved, "as-saved", false, "only show the saved run; this needs no model, and exits 0")
			formatFlag(flags, &r.format)
			r.traces.define(flags)
			return r.run
		},
	}
}

type replay struct {
	ref     string
	config  checker.Config
	source  target.Source
	asSaved bool
	format  outputFormat
	traces  traceOutput
}

func (r *replay) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	if err := wantArgs(args, "FILE"); err != nil {
		return exitBadInput, err
	}
	if r.asSaved && (r.ref != "" || r.config.Variant != "" || r.config.Params != nil || r.source.Args() != nil || r.format != textFormat) {
		return exitBadInput, usagef("--as-saved goes only with --trace and --verbose")
	}
	if err := r.traces.probe(append(inputsOf(r.ref, r.source), args[0])...); err != nil {
		return exitBadInput, err
	}
	saved, err := readTrace(args[0])
	if err != nil {
		return refuse(con, r.format, err)
	}
	if r.asSaved {
		return exitPass, errors.Join(r.traces.tell(con, saved), r.traces.save(con, saved))
	}

	if err := target.SameLanguage(saved, r.source); err != nil {
		return refuse(con, r.format, err)
	}
	on := target.Target{Ref: cmp.Or(r.ref, target.LocateSaved(saved.Ref, args[0])), Config: r.config, Source: r.source}
	loaded, err := loadModel(ctx, con, on)
	if err != nil && r.ref == "" && r.source.Args() == nil {
		err = fmt.Errorf("%w\nThat is the trace's model: name its place with --model, or only show the run with --as-saved", err)
	}
	if err != nil {
		return refuse(con, r.format, err)
	}
	model := loaded.Model
	on.Config = target.ReplayConfig(model, saved, r.config)
	replayed, err := model.Replay(ctx, saved, on.Config)
	if err == nil && r.ref == "" && r.source.Args() == nil {
		replayed, err = subject.Retell(ctx, model, on.Config, saved, replayed)
	}
	if ctx.Err() != nil {
		con.notef("mc: interrupted")
		return exitIncomplete, nil //nolint:nilerr // an interrupt is exit 3, not an error
	}
	if err != nil && r.config.Variant == "" && target.LacksVariant(model, saved.Variant) {
		err = fmt.Errorf("%w\nThat is the trace's variant: name another with --variant", err)
	}
	if err != nil {
		return refuse(con, r.format, err)
	}

	if r.format == jsonFormat {
		err = con.printJSON(newReplayJSON(saved, replayed))
	} else {
		err = r.print(con, on.WithoutDefaults(model), saved, replayed)
	}
	err = errors.Join(err, r.traces.save(con, replayed.Trace))
	if replayed.Violated {
		return exitFail, err
	}
	return exitPass, err
}

func readTrace(path string) (*traces.Trace, error) {
	file, err := openInput(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	trace, err := traces.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return trace, nil
}

func (r *replay) print(con *console, on target.Target, saved *traces.Trace, replayed *checker.Replay) error {
	if err := r.traces.tell(con, replayed.Trace); err != nil {
		return err
	}
	property, reason := words.OneLine(saved.Property.Name), words.OneLine(replayed.Reason)
	switch {
	case replayed.Violated:
		con.printf("\n%s %s\n%s.\n", con.paint(red, "Still violated:"), property, words.Capitalize(reason))
	case replayed.Parted >= 0:
		parts := fmt.Sprintf("The run parts at step %d of %d:", replayed.Parted+1, len(saved.Steps))
		con.printf("\n%s %s.\n", con.paint(green, parts), reason)
	default:
		con.printf("\n%s\n", con.paint(green, words.Capitalize(reason)+"."))
	}
	if !replayed.Violated {
		con.printf("That is one run. To check them all: %s\n", words.OneLine(on.Command(nil)))
	}
	return nil
}

type replayJSON struct {
	Schema   int    `json:"schema"`
	Model    string `json:"model"`
	Variant  string `json:"variant"`
	Property string `json:"property"`
	Violated bool   `json:"violated"`
	// Parted is the index of the first saved step that was not followed.
	Parted *int       `json:"parted"`
	Reason string     `json:"reason"`
	Trace  *traceJSON `json:"trace"`
}

func newReplayJSON(saved *traces.Trace, replayed *checker.Replay) replayJSON {
	object := replayJSON{
		Schema: jsonSchema, Model: replayed.Trace.Model, Variant: replayed.Trace.Variant, Property: saved.Property.Name,
		Violated: replayed.Violated, Reason: replayed.Reason, Trace: newTraceJSON(replayed.Trace),
	}
	if replayed.Parted >= 0 {
		object.Parted = &replayed.Parted
	}
	return object
}
