package main

import (
	"context"
	"io"
	"math"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/postgres/explain"
)

func explainCommand() command {
	return command{
		name:    "explain",
		args:    "LOG [flags]",
		summary: "say what a subscriber's log shows, and find a run of the models that would have written it",
		about: `Reads a subscriber's log (stderr, csvlog or jsonlog; gzipped or not; - is standard
input) and gives each subscription's state at its end, with the server's error and
the usual cure. Where it adds something, a model's run shows the unlogged steps.

Exit codes: 0 healthy, 1 replication has stopped or keeps failing, or every run that
fits violates a property, 2 bad usage or an unreadable log, 3 no run fits, the log
says too little or a limit was reached.`,
		examples: []string{"mc explain postgresql.log", "mc explain postgresql.csv.gz --trace run.html"},
		define: func(flags *pflag.FlagSet) action {
			e := explanation{options: explain.Options{Settle: explain.DefaultSettle, MaxStates: explain.DefaultMaxStates}}
			flags.Var(&parsedValue{kind: "TEXT", parse: func(text string) error {
				e.options.Prefix = &text
				return nil
			}}, "prefix", "the server's log_line_prefix (default: detect it)")
			durationFlag(flags, &e.options.Settle, "settle", "the time within which the server does what is due")
			flags.StringVar(&e.options.Model, "model", "", "use only this `MODEL`, built in or your own")
			configFlags(flags, &e.options.Config)
			countFlag(flags, &e.options.MaxStates, "max-states", "cut each search short after this many states", math.MaxInt32)
			durationFlag(flags, &e.timeout, "timeout", "stop reading and searching after this long, such as 10m")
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
	input, err := openLog(con, args[0])
	if err != nil {
		return exitBadInput, err
	}
	defer func() { _ = input.Close() }() // it is only read

	noteShadowed(con, ".", e.options.Model)
	ctx, cancel := withTimeout(ctx, e.timeout)
	defer cancel()
	e.options.AllVariants = e.output.verbose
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
		err = printExplanation(con, result, &e.output)
	}
	if err == nil && result.Shown != nil && result.Shown.Trace != nil {
		err = e.output.save(con, result.Shown.Trace)
	} else if err == nil && len(e.output.files) > 0 {
		con.notef("There is no run to show, so no trace is written.")
	}
	codes := map[explain.Verdict]exitCode{
		explain.Healthy: exitPass, explain.Failing: exitFail, explain.Violated: exitFail,
		explain.Unexplained: exitIncomplete, explain.Undecided: exitIncomplete,
	}
	return codes[result.Verdict], err
}

func openLog(con *console, path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(con.stdin), nil
	}
	if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return openInput(path)
	}
	// Opening a named pipe waits for its writer, and --timeout must end that wait too.
	reader, writer := io.Pipe()
	go func() {
		file, err := openInput(path)
		if err == nil {
			_, err = io.Copy(writer, file)
			_ = file.Close() // it is only read
		}
		writer.CloseWithError(err)
	}()
	return reader, nil
}
