package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/base/atomicfile"
	"github.com/mc/mc/traces"
)

// traceOutput is where and how a command shows a run: --trace and --verbose.
type traceOutput struct {
	files   []string
	verbose bool
}

func (o *traceOutput) define(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.files, "trace", nil,
		"also write the run to `FILE`, as its name ends: .html, .svg, .mmd, .txt (for mail), .itf.json, or .json (for mc replay); may be repeated")
	flags.BoolVarP(&o.verbose, "verbose", "v", false, "show every step of a run, with none folded")
}

// probe refuses a bad name or place before a long search is spent on it, and a file
// that is one of the command's inputs.
func (o *traceOutput) probe(inputs ...string) error {
	for _, file := range o.files {
		if _, err := traces.FormatOf(file); err != nil {
			return fmt.Errorf("--trace: %w", err)
		}
	}
	return probeOutputs(o.files, inputs...)
}

// save writes every file that it can. trace is nil if there is no run to show.
func (o *traceOutput) save(con *console, trace *traces.Trace) error {
	var failures []error
	for _, file := range o.files {
		if trace == nil {
			con.notef("There is no counterexample, so %s is not written.", file)
			continue
		}
		err := atomicfile.Write(file, func(w io.Writer) error {
			format, err := traces.FormatOf(file)
			if err != nil {
				return err
			}
			return traces.Write(w, trace, format, traces.Options{Verbose: o.verbose})
		})
		if err == nil {
			con.notef("Wrote %s.", file)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// tell prints the run as a story.
func (o *traceOutput) tell(con *console, trace *traces.Trace) error {
	return traces.Write(con.stdout, trace, traces.Story, con.traceOptions(o.verbose))
}
