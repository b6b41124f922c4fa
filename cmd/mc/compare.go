package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/base/atomicfile"
	"github.com/mc/mc/internal/tools/compare"
)

const (
	markdownFormat outputFormat = "markdown"
	htmlFormat     outputFormat = "html"
)

func compareCommand() command {
	return command{
		name:    "compare",
		args:    "MODEL [flags]",
		summary: "set a model's variants against its properties, in a table",
		about: `Decides every property for every variant of MODEL, and gives the range of each
event that the model counts. The limits apply to each search.

A violation is an entry in the table, not a failure: it exits 0 if the table is
complete, 2 for bad usage or a bad model, and 3 if a search was cut short.`,
		examples: []string{
			"mc compare launcher",
			"mc compare launcher --variant original --variant restore-latch --sweep subs=1..2",
			"mc compare launcher --format html --traces runs --output launcher.html",
		},
		define: func(flags *pflag.FlagSet) action {
			var c comparison
			flags.StringArrayVar(&c.options.Variants, "variant", nil, "compare the design `NAME`; may be repeated (default: all)")
			paramsFlag(flags, &c.options.Search.Params)
			propertyFlag(flags, &c.options.Search.Properties)
			flags.Var(&parsedValue{kind: "NAME=A..B", parse: c.parseSweep}, "sweep", "find the smallest value of a parameter at which each property fails")
			choiceFlag(flags, &c.format, "format", "what to print", textFormat, markdownFormat, jsonFormat, htmlFormat)
			flags.StringVarP(&c.output, "output", "o", "", "write the table to `FILE`, not to standard output")
			flags.StringVar(&c.traceDir, "traces", "", "save each counterexample in `DIR` as a page, to which Markdown links, and which HTML holds")
			searchFlags(flags, &c.options.Search, &c.options.Timeout)
			return func(ctx context.Context, con *console, args []string) (exitCode, error) {
				if c.output == "-" {
					c.output = ""
				}
				if format, ok := formatsByEnding[strings.ToLower(filepath.Ext(c.output))]; ok && !flags.Changed("format") {
					c.format = format
				}
				return c.run(ctx, con, args)
			}
		},
	}
}

var formatsByEnding = map[string]outputFormat{".md": markdownFormat, ".json": jsonFormat, ".html": htmlFormat}

type comparison struct {
	options          compare.Options
	format           outputFormat
	output, traceDir string
}

func (c *comparison) parseSweep(text string) error {
	const mostValues = 1000
	name, values, _ := strings.Cut(text, "=")
	first, last, _ := strings.Cut(values, "..")
	from, errFrom := strconv.ParseInt(first, 10, 32)
	to, errTo := strconv.ParseInt(last, 10, 32)
	switch {
	case name == "" || errFrom != nil || errTo != nil || from > to:
		return errors.New("want a parameter and a rising range, such as subs=1..4")
	case to-from >= mostValues:
		return errors.New("a sweep takes at most 1,000 values")
	case c.options.Sweep != nil:
		return errors.New("only one parameter can be swept")
	}
	c.options.Sweep = &compare.Sweep{Param: name, From: int(from), To: int(to)}
	return nil
}

func (c *comparison) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	if err := errors.Join(wantModel(args), c.checkSweep()); err != nil {
		return exitBadInput, err
	}
	if err := prepareTraceDir(c.traceDir); err != nil {
		return exitBadInput, err
	}
	if err := probeOutputs([]string{c.output}, args[0]); err != nil {
		return exitBadInput, err
	}
	noteShadowed(con, ".", args[0])
	progress := con.progress()
	c.options.Progress = progress.searchOf
	c.options.Search.SkipTraces = c.traceDir == "" && c.format != htmlFormat
	table, err := compare.Run(ctx, args[0], c.options)
	progress.clear()
	if err != nil {
		return exitBadInput, err
	}

	if c.traceDir != "" {
		err = table.SaveTraces(c.traceDir)
	}
	if c.output == "" {
		err = errors.Join(err, c.write(con.stdout, table, con.width, con.color))
	} else {
		err = errors.Join(err, atomicfile.Write(c.output, func(w io.Writer) error { return c.write(w, table, defaultWidth, false) }))
	}
	if !table.Complete {
		return exitIncomplete, err
	}
	return exitPass, err
}

func (c *comparison) checkSweep() error {
	if c.options.Sweep == nil {
		return nil
	}
	if _, set := c.options.Search.Params[c.options.Sweep.Param]; set {
		return usagef("%s is both swept and set with -D", c.options.Sweep.Param)
	}
	return nil
}

func (c *comparison) write(w io.Writer, table *compare.Table, width int, color bool) error {
	switch linkBase := filepath.Dir(c.output); c.format {
	case markdownFormat:
		return table.WriteMarkdown(w, linkBase)
	case htmlFormat:
		return table.WriteHTML(w)
	case jsonFormat:
		return table.WriteJSON(w)
	default:
		return table.WriteText(w, width, color)
	}
}
