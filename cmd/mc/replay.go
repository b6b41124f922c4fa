package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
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
	asSaved bool
	format  outputFormat
	traces  traceOutput
}

func (r *replay) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	if err := wantArgs(args, "FILE"); err != nil {
		return exitBadInput, err
	}
	if r.asSaved && (r.ref != "" || r.config.Variant != "" || r.config.Params != nil || r.format != textFormat) {
		return exitBadInput, usagef("--as-saved goes only with --trace and --verbose")
	}
	if err := r.probeOutputs(args[0]); err != nil {
		return exitBadInput, err
	}
	saved, err := readTrace(args[0])
	if err != nil {
		return refuse(con, r.format, err)
	}
	if r.asSaved {
		return exitPass, errors.Join(r.traces.tell(con, saved), r.traces.save(con, saved))
	}

	on := target.Target{Ref: cmp.Or(r.ref, locateModel(saved.Ref, args[0]))}
	model, err := loadModel(con, on.Ref)
	if err != nil && r.ref == "" {
		err = fmt.Errorf("%w\nThat is the trace's model: name its place with --model, or only show the run with --as-saved", err)
	}
	if err != nil {
		return refuse(con, r.format, err)
	}
	on.Config = r.configFor(model, saved)
	replayed, err := model.Replay(ctx, saved, on.Config)
	if ctx.Err() != nil {
		con.notef("mc: interrupted")
		return exitIncomplete, nil //nolint:nilerr // an interrupt is exit 3, not an error
	}
	if err != nil && r.config.Variant == "" && lacksVariant(model, saved.Variant) {
		err = fmt.Errorf("%w\nThat is the trace's variant: name another with --variant", err)
	}
	if err != nil {
		return refuse(con, r.format, err)
	}

	if r.format == jsonFormat {
		err = con.printJSON(newReplayJSON(saved, replayed))
	} else {
		err = r.print(con, withoutDefaults(model, on), saved, replayed)
	}
	err = errors.Join(err, r.traces.save(con, replayed.Trace))
	if replayed.Violated {
		return exitFail, err
	}
	return exitPass, err
}

func (r *replay) probeOutputs(savedFile string) error {
	saved, _ := os.Stat(savedFile) // reading it tells of an error
	for _, file := range r.traces.files {
		if output, err := os.Stat(file); err == nil && os.SameFile(saved, output) {
			return usagef("--trace %s would overwrite the trace that is being replayed", file)
		}
	}
	return r.traces.probe()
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

// locateModel also looks beside the trace, for a user who has changed folder.
func locateModel(ref, traceFile string) string {
	if slices.Contains(checker.Builtins(), ref) || filepath.IsAbs(ref) {
		return ref
	}
	beside := target.PathRef(filepath.Join(filepath.Dir(traceFile), ref))
	for _, place := range []string{ref, beside} {
		if holdsGoSource(place) {
			return place
		}
	}
	return ref
}

func holdsGoSource(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return err == nil
	}
	entries, _ := os.ReadDir(path)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".go" })
}

// configFor lays the user's settings over the trace's, less the parameters that
// an edited model no longer has, and less the variant if it now has none.
func (r *replay) configFor(model *checker.Model, saved *traces.Trace) checker.Config {
	config := checker.Config{Variant: cmp.Or(r.config.Variant, saved.Variant), Params: map[string]string{}}
	if plain, err := model.Describe(checker.Config{}); err == nil && len(plain.Variants) == 0 {
		config.Variant = r.config.Variant
	}
	for _, param := range saved.Params {
		config.Params[param.Name] = param.Value
	}
	maps.Copy(config.Params, r.config.Params)
	if _, err := model.Describe(config); err == nil {
		return config
	}
	if plain, err := model.Describe(checker.Config{Variant: config.Variant}); err == nil {
		maps.DeleteFunc(config.Params, func(name, _ string) bool {
			return !slices.ContainsFunc(plain.Params, func(p checker.Param) bool { return p.Name == name })
		})
		maps.Copy(config.Params, r.config.Params)
	}
	return config
}

func lacksVariant(model *checker.Model, name string) bool {
	plain, err := model.Describe(checker.Config{})
	return err == nil && name != "" && len(plain.Variants) > 0 &&
		!slices.ContainsFunc(plain.Variants, func(v checker.Variant) bool { return v.Name == name })
}

// withoutDefaults shortens the command that is suggested.
func withoutDefaults(model *checker.Model, on target.Target) target.Target {
	if description, err := model.Describe(on.Config); err == nil {
		on.Params = target.Changed(description.Params)
	}
	return on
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
