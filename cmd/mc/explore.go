package main

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/explore"
	"github.com/mc/mc/traces"
)

func exploreCommand() command {
	return command{
		name:    "explore",
		args:    "MODEL [TRACE.json] [flags]",
		summary: "drive a model step by step, in the browser",
		about: `Serves a page on a free loopback port, and prints its address. There you pick
each step, go back and take another way, or ask for a violation or a line from
where you are. With TRACE.json it begins with that saved run.

It runs until Ctrl-C, and then exits 0. It exits 2 for bad usage or a bad model.`,
		examples: []string{
			"mc explore launcher --variant original",
			"mc explore ./mypatch bug.json",
		},
		define: func(flags *pflag.FlagSet) action {
			e := exploration{patience: defaultPatience}
			configFlags(flags, &e.on.Config)
			sourceFlags(flags, &e.on.Source)
			durationFlag(flags, &e.patience, "timeout", "give up each search that the page asks for after this long")
			return e.run
		},
	}
}

const defaultPatience = 30 * time.Second

type exploration struct {
	on       target.Target
	patience time.Duration
}

func (e *exploration) run(ctx context.Context, con *console, args []string) (_ exitCode, err error) {
	var saved *traces.Trace
	if len(args) == 2 && !strings.Contains(args[1], "=") {
		if saved, err = readTrace(args[1]); err == nil {
			err = target.SameLanguage(saved, e.on.Source)
		}
	} else {
		err = wantModel(args)
	}
	if err != nil {
		return exitBadInput, err
	}
	e.on.Ref = args[0]
	loaded, err := loadModel(ctx, con, e.on)
	if err != nil {
		return exitBadInput, err
	}
	if saved != nil {
		e.on.Config = target.ReplayConfig(loaded.Model, saved, e.on.Config)
	}
	first, err := loaded.Walk(ctx, e.on.Config, saved)
	if ctx.Err() != nil {
		return exitPass, nil //nolint:nilerr // Ctrl-C is the way to end
	} else if err != nil {
		return exitBadInput, err
	}
	return exitPass, explore.New(loaded.Model, first, cmp.Or(e.patience, defaultPatience)).Serve(ctx, func(url string) {
		con.printf("%s\n", url)
		con.notef("Open that address in a browser. Ctrl-C ends it.")
	})
}
