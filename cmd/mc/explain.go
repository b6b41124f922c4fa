package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/explain"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/traces"
)

func explainCommand() command {
	return command{
		name:    "explain",
		args:    "LOG [flags]",
		summary: "find a run of the models that would have written a subscriber's log",
		about: `Reads a subscriber's log (stderr, csvlog or jsonlog; gzipped or not; - is standard
input) and shows what the processes did, the unlogged steps included.

Exit codes: 0 healthy, 1 every run that fits violates a property, 2 bad usage or an
unreadable log, 3 no run fits, the log says too little or a limit was reached.`,
		examples: []string{"mc explain postgresql.log", "mc explain postgresql.csv.gz --trace run.html"},
		define: func(flags *pflag.FlagSet) action {
			e := explanation{options: explain.Options{Settle: explain.DefaultSettle, MaxStates: explain.DefaultMaxStates}}
			flags.Var(&parsedValue{kind: "TEXT", parse: func(text string) error {
				e.options.Prefix = &text
				return nil
			}}, "prefix", "the server's log_line_prefix (default: detect it)")
			durationFlag(flags, &e.options.Settle, "settle", "a silence this long means that the processes had come to rest")
			flags.StringVar(&e.options.Model, "model", "", "use only this `MODEL`, built in or your own")
			configFlags(flags, &e.options.Config)
			countFlag(flags, &e.options.MaxStates, "max-states", "cut each search short after this many states", math.MaxInt32)
			durationFlag(flags, &e.timeout, "timeout", "cut all of them short after this long, such as 10m")
			formatFlag(flags, &e.format)
			e.output.define(flags)
			return e.run
		},
	}
}

type explanation struct {
	options explain.Options
	timeout time.Duration
	format  outputFormat
	output  traceOutput
}

func (e *explanation) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	if err := wantArgs(args, "LOG"); err != nil {
		return exitBadInput, err
	}
	if e.options.Settle == 0 {
		return exitBadInput, usagef("--settle must be more than 0")
	}
	if err := e.output.probe(args[0], e.options.Model); err != nil {
		return exitBadInput, err
	}
	input := io.NopCloser(con.stdin)
	if args[0] != "-" {
		var err error
		if input, err = openInput(args[0]); err != nil {
			return exitBadInput, err
		}
	}
	defer func() { _ = input.Close() }() // it is only read

	noteShadowed(con, ".", e.options.Model)
	ctx, cancel := withTimeout(ctx, e.timeout)
	defer cancel()
	result, err := explain.Explain(ctx, input, args[0], e.options)
	if err != nil {
		return exitBadInput, err
	}
	if e.format == jsonFormat {
		err = con.printJSON(struct {
			Schema int `json:"schema"`
			*explain.Result
		}{jsonSchema, result})
	} else {
		err = e.print(con, result)
	}
	if err == nil && result.Shown != nil && result.Shown.Trace != nil {
		err = e.output.save(con, result.Shown.Trace)
	} else if err == nil && len(e.output.files) > 0 {
		con.notef("No run fits, so no trace is written.")
	}
	codes := map[explain.Verdict]exitCode{
		explain.Healthy: exitPass, explain.Violated: exitFail, explain.Unexplained: exitIncomplete, explain.Undecided: exitIncomplete,
	}
	return codes[result.Verdict], err
}

func (e *explanation) print(con *console, result *explain.Result) error {
	say := func(text string) { con.printf("%s\n", wrap(text, 0, con.width)) }
	if shown := result.Shown; shown != nil {
		if shown.Trace != nil {
			if err := e.output.tell(con, e.abridged(shown.Trace)); err != nil {
				return err
			}
			con.printf("\n")
		}
		printEpisodes(con, result.Episodes)
		con.printf("\n")
		say(fmt.Sprintf("Variants of %s on lines %d to %d (%s):", shown.Model, shown.FirstLine, shown.LastLine,
			strings.Join(target.Settings(shown.Params), " ")))
		printFits(con, shown.Variants)
		con.printf("\n")
	}
	for _, advice := range result.Advice {
		say(advice)
	}
	if len(result.Advice) > 0 {
		con.printf("\n")
	}
	styles := map[explain.Verdict]style{explain.Healthy: green, explain.Violated: red, explain.Unexplained: yellow, explain.Undecided: yellow}
	con.printf("%s: %s\n", con.paint(styles[result.Verdict], string(result.Verdict)), words.OneLine(result.Conclusion()))
	return nil
}

// abridged leaves out the changes that a note tells of: these runs are long.
func (e *explanation) abridged(trace *traces.Trace) *traces.Trace {
	short := *trace
	short.Steps = slices.Clone(trace.Steps)
	for i := range short.Steps {
		if step := &short.Steps[i]; step.Note != "" && !e.output.verbose {
			step.Changes = nil
		}
	}
	return &short
}

func printEpisodes(con *console, episodes []*explain.Episode) {
	const mostEpisodes, mostFailures = 20, 3
	unlisted := 0
	for i, e := range episodes {
		if i >= mostEpisodes && e.Verdict == explain.Healthy && len(e.Deadlock) == 0 {
			unlisted++
			continue
		}
		repeats := ""
		if e.Repeats > 0 {
			repeats = fmt.Sprintf(", and %d more like it", e.Repeats)
		}
		con.printf("Lines %d to %d, %s%s: %s\n", e.FirstLine, e.LastLine, words.OneLine(e.Subject), repeats, con.paint(bold, string(e.Verdict)))
		item := func(text string) { con.printf("  %s\n", wrap(text, 4, con.width)) }
		if e.Reason != "" {
			item(e.Reason)
		}
		if len(e.Deadlock) > 0 {
			item("The lock manager reported a deadlock:")
		}
		for _, edge := range e.Deadlock {
			con.printf("    %s\n", wrap(edge, 6, con.width))
		}
		for _, failure := range e.Failures[:min(len(e.Failures), mostFailures)] {
			item("takes as given " + failure)
		}
		if more := len(e.Failures) - mostFailures; more > 0 {
			item("and " + words.Count(more, "more exit", "more exits"))
		}
	}
	if unlisted > 0 {
		con.printf("And %s; --format json lists them.\n", words.Count(unlisted, "more healthy part", "more healthy parts"))
	}
}

func printFits(con *console, fits []explain.Fit) {
	var labels []string
	variants := map[string][]string{}
	for _, fit := range fits {
		label := map[explain.Verdict]string{
			explain.Healthy: "can explain them", explain.Unexplained: "cannot explain them", explain.Undecided: "not decided",
			explain.Violated: "can explain them only by violating " + strings.Join(fit.Violates, " and "),
		}[fit.Verdict]
		if variants[label] == nil {
			labels = append(labels, label)
		}
		variants[label] = append(variants[label], fit.Variant)
	}
	for _, label := range labels {
		con.printf("  %s\n", wrap(label+": "+strings.Join(variants[label], ", "), 4, con.width))
	}
}
