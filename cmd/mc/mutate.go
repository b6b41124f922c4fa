package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/harness"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/gate"
	"github.com/mc/mc/internal/tools/mutate"
	"github.com/mc/mc/internal/tools/subject"
)

func mutateCommand() command {
	return command{
		name:    "mutate",
		args:    "MODEL [flags]",
		summary: "make mistakes in a model, and list those that no property notices",
		about: `Makes one mistake at a time in the code that MODEL's processes run: drops a call
or a write, swaps two neighbours, negates a condition, splits an Atomic. A mutant
is caught when a verdict differs from the unchanged model's. A survivor is a weak
property, too small a size, or a step that the protocol does not need.

With --source the mistakes are made in the C, and locks are also dropped or made
shared. Without -D, each is judged on the scenarios of mc review.

Exits 0 if the score reaches --min-score, 1 if survivors keep it below, 2 for bad
usage or a bad model, and 3 if searches that were cut short leave it open.`,
		examples: []string{
			"mc mutate launcher -D subs=1",
			"mc mutate launcher --source ~/postgres --only logicalrep_worker_attach",
			"mc mutate ./mypatch --gate mc.toml --min-score 90",
			"mc mutate ./mypatch --only worker.go:42 --max-states 5000000",
		},
		define: func(flags *pflag.FlagSet) action {
			m := mutation{minScore: 100}
			configFlags(flags, &m.config)
			sourceFlags(flags, &m.source)
			propertyFlag(flags, &m.properties)
			flags.StringVar(&m.gateFile, "gate", "", "judge each mutant on all of the model's checks in the gate `FILE`, or on those of --variant")
			flags.StringArrayVar(&m.only, "only", nil, "mutate only `PLACE`: a file, file:line, function or kind of mistake; may be repeated")
			flags.BoolVar(&m.library, "library", false, "also mutate library packages, such as model/pg")
			flags.BoolVar(&m.strict, "strict", false, "also catch a mutant that passes only vacuously, as when it is never at rest")
			countFlag(flags, &m.minScore, "min-score", "the percentage of mutants that must be caught", 100)
			formatFlag(flags, &m.format)
			workersFlag(flags, &m.options.Workers)
			countFlag(flags, &m.options.MaxStates, "max-states",
				"cut each search short after this many states (default: 10 times the unchanged model's, at least 100,000)", math.MaxInt64)
			sizeFlag(flags, &m.options.MaxMemory, "max-memory", "cut searches short at this much memory in all (default: most of what is free)")
			durationFlag(flags, &m.options.Timeout, "timeout", "cut each search short after this long (default: 30 times the unchanged model's, at least 30s)")
			return m.run
		},
	}
}

type mutation struct {
	config           checker.Config
	source           target.Source
	properties, only []string
	gateFile         string
	library, strict  bool
	minScore         int
	format           outputFormat
	options          mutate.Options
}

func (m *mutation) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	if err := wantModel(args); err != nil {
		return exitBadInput, err
	}
	if m.gateFile != "" && len(m.config.Params)+len(m.properties) > 0 {
		return exitBadInput, usagef("--gate gives the parameters and the properties, so it does not go with -D or --property")
	}
	if m.library && m.source.Tree != "" {
		return exitBadInput, usagef("with --source the mistakes are made in the C, so --library does not go with it")
	}
	found, err := m.judge(ctx, con, args[0])
	if _, cut := errors.AsType[*mutate.CutError](err); cut {
		_, err = refuse(con, m.format, err)
		con.notef("%s", explainError(err))
		return exitIncomplete, nil
	}
	if err != nil {
		return refuse(con, m.format, err)
	}
	if m.format == jsonFormat {
		err = found.WriteJSON(con.stdout)
	} else {
		err = found.WriteText(con.stdout)
	}

	tally := found.Tally
	switch needed := m.minScore * tally.Judged(); {
	case 100*(tally[mutate.Caught]+tally[mutate.Undecided]) < needed:
		return exitFail, err
	case 100*tally[mutate.Caught] < needed || found.Interrupted:
		return exitIncomplete, err
	}
	return exitPass, err
}

func (m *mutation) judge(ctx context.Context, con *console, ref string) (*mutate.Report, error) {
	model, err := loadModel(ctx, con, target.Target{Ref: ref, Config: m.config, Source: m.source})
	if err != nil {
		return nil, err
	}
	if m.options.Cases, err = m.cases(model, ref); err != nil {
		return nil, err
	}
	var mutants []*mutate.Mutant
	if model.Linked != nil {
		mutants, m.options.Edit = mutate.GenerateC(model), mutate.EditC(ctx, model)
	} else if mutants, err = mutate.Generate(model.Files(), m.library); err != nil {
		return nil, err
	}
	if mutants, err = mutate.Select(mutants, m.only); err != nil {
		return nil, err
	}
	// Each mutant is compiled afresh, which leaves much garbage on a small heap.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	progress := con.progress()
	defer progress.clear()
	m.options.BaselineProgress = progress.searchOf
	m.options.Progress = func(done mutate.Tally, total int) {
		progress.show(fmt.Sprintf("mutant %d of %d: %d caught, %d survived, %d undecided",
			done.Judged()+done[mutate.Invalid], total, done[mutate.Caught], done[mutate.Survived], done[mutate.Undecided]))
	}
	return mutate.Run(ctx, model.Model, mutants, m.options)
}

func (m *mutation) cases(model *subject.Subject, ref string) ([]mutate.Case, error) {
	if m.gateFile == "" && model.Linked != nil && len(m.config.Params) == 0 {
		return m.scenarios(ref)
	}
	if m.gateFile == "" {
		name := target.Target{Ref: ref, Config: m.config}.String()
		return []mutate.Case{{Name: name, Config: m.config, Properties: m.properties, Strict: m.strict}}, nil
	}
	file, err := gate.Read(gate.Locate(m.gateFile))
	if err != nil {
		return nil, err
	}
	var cases []mutate.Case
	for _, c := range file.Checks {
		if !namesModel(c, ref) || (c.Source.Tree == "") != (model.Linked == nil) {
			continue
		}
		name := cmp.Or(c.Name, target.Target{Ref: c.Model, Config: c.Config}.String())
		described, err := model.Describe(c.Config)
		if err != nil {
			return nil, fmt.Errorf("%w (in the check %q of %s)", err, name, m.gateFile)
		}
		if m.config.Variant == "" || m.config.Variant == described.Variant {
			cases = append(cases, mutate.Case{Name: name, Config: c.Config, Properties: c.Properties, Strict: c.Strict || m.strict})
		}
	}
	if cases == nil {
		return nil, fmt.Errorf("%s has no check of %s", m.gateFile, target.Target{Ref: ref, Config: m.config})
	}
	return cases, nil
}

// scenarios are those of mc review, so that a survivor is a patch that it would pass.
func (m *mutation) scenarios(ref string) (cases []mutate.Case, _ error) {
	scenarios, err := harness.Scenarios(ref)
	for _, s := range scenarios {
		if config := (checker.Config{Params: s.Params}); !s.Large {
			cases = append(cases, mutate.Case{Name: target.Target{Ref: ref, Config: config}.String(), Config: config, Properties: m.properties, Strict: true})
		}
	}
	return cases, err
}

// namesModel reports whether a model as the gate file writes it is ref.
func namesModel(check gate.Check, ref string) bool {
	written := check.Model
	if builtins := checker.Builtins(); slices.Contains(builtins, written) || slices.Contains(builtins, ref) {
		return written == ref
	}
	if !filepath.IsAbs(written) {
		written = filepath.Join(filepath.Dir(check.Path), written)
	}
	theirs, errTheirs := os.Stat(written)
	ours, errOurs := os.Stat(ref)
	return errTheirs == nil && errOurs == nil && os.SameFile(theirs, ours)
}
