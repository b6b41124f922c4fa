package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
)

// parsedValue is a flag that a function parses and stores.
type parsedValue struct {
	// kind stands for the value in the help, and shown is its default there.
	kind, shown string
	parse       func(string) error
	// choices holds every valid value, if there are few.
	choices []string
}

func (v *parsedValue) Set(text string) error { return v.parse(text) }
func (v *parsedValue) String() string        { return v.shown }
func (v *parsedValue) Type() string          { return v.kind }

// choiceFlag declares a flag that takes one of choices, by default the first.
func choiceFlag[T ~string](flags *pflag.FlagSet, to *T, name, usage string, choices ...T) {
	*to = choices[0]
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	list := strings.Join(names, ", ")
	flags.Var(&parsedValue{kind: strings.ToUpper(name), shown: names[0], choices: names, parse: func(text string) error {
		if !slices.Contains(names, text) {
			return errors.New("choose from " + list)
		}
		*to = T(text)
		return nil
	}}, name, usage+": "+list)
}

// The formats that most commands have.
type outputFormat string

const (
	textFormat outputFormat = "text"
	jsonFormat outputFormat = "json"
)

func formatFlag(flags *pflag.FlagSet, to *outputFormat) {
	choiceFlag(flags, to, "format", "what to print", textFormat, jsonFormat)
}

// countFlag declares a flag that takes a whole number from 0 to most.
func countFlag[N int | int64](flags *pflag.FlagSet, to *N, name, usage string, most N) {
	value := &parsedValue{kind: "N", parse: func(text string) error {
		n, err := strconv.ParseInt(strings.NewReplacer("_", "", ",", "").Replace(text), 10, 64)
		if err != nil || n < 0 {
			return errors.New("want a whole number, 0 or more")
		}
		if n > int64(most) {
			return fmt.Errorf("the most is %d", most)
		}
		*to = N(n)
		return nil
	}}
	if *to != 0 {
		value.shown = strconv.FormatInt(int64(*to), 10)
	}
	flags.Var(value, name, usage)
}

// durationFlag declares a flag that takes a time such as 90s. Its default is *to.
func durationFlag(flags *pflag.FlagSet, to *time.Duration, name, usage string) {
	value := &parsedValue{kind: "TIME", parse: func(text string) error {
		d, err := time.ParseDuration(text)
		if err != nil || d < 0 {
			return errors.New("want a time with its unit, such as 90s or 10m")
		}
		*to = d
		return nil
	}}
	if *to != 0 {
		value.shown = to.String()
	}
	flags.Var(value, name, usage)
}

func sizeFlag(flags *pflag.FlagSet, to *int64, name, usage string) {
	flags.Var(&parsedValue{kind: "SIZE", parse: func(text string) error {
		n, err := humanize.ParseBytes(text)
		if err != nil || n > math.MaxInt64 {
			return errors.New("want a size such as 512MiB or 4GiB")
		}
		const fewestBareBytes = 1 << 20
		if n > 0 && n < fewestBareBytes && strings.Trim(text, "0123456789.") == "" {
			return fmt.Errorf("want a size with its unit, such as %[1]sMiB or %[1]sGiB", text)
		}
		*to = int64(n)
		return nil
	}}, name, usage)
}

// shardFlag declares --shard I/N. Both numbers stay 0 if it is not given.
func shardFlag(flags *pflag.FlagSet, index, count *int, usage string) {
	flags.Var(&parsedValue{kind: "I/N", parse: func(text string) error {
		before, after, _ := strings.Cut(text, "/")
		i, errI := strconv.Atoi(before)
		n, errN := strconv.Atoi(after)
		if errI != nil || errN != nil || i < 1 || i > n {
			return errors.New("want I/N with I from 1 to N, such as 2/4")
		}
		*index, *count = i, n
		return nil
	}}, "shard", usage)
}

// paramsFlag declares -D name=value.
func paramsFlag(flags *pflag.FlagSet, to *map[string]string) {
	flags.VarP(&parsedValue{kind: "NAME=VALUE", parse: func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			return errors.New("want name=value, such as subs=2")
		}
		if *to == nil {
			*to = map[string]string{}
		}
		(*to)[name] = value
		return nil
	}}, "define", "D", "set a parameter; may be repeated")
}

// configFlags declares --variant and -D.
func configFlags(flags *pflag.FlagSet, config *checker.Config) {
	flags.StringVar(&config.Variant, "variant", "", "the design, by `NAME` (default: the model's first)")
	paramsFlag(flags, &config.Params)
}

func propertyFlag(flags *pflag.FlagSet, to *[]string) {
	flags.StringArrayVar(to, "property", nil, "check only the property `NAME`, and assertions; may be repeated")
}

func workersFlag(flags *pflag.FlagSet, to *int) {
	const mostWorkers = 1024
	countFlag(flags, to, "workers", "threads to use (default: one per core)", mostWorkers)
}

// searchFlags declares the flags that tune and limit a search.
func searchFlags(flags *pflag.FlagSet, options *checker.Options, timeout *time.Duration) {
	workersFlag(flags, &options.Workers)
	choiceFlag(flags, &options.Reduce, "reduce", "skip orders of steps that commute", checker.ReduceAuto, checker.ReduceNone)
	countFlag(flags, &options.MaxStates, "max-states", "cut a search short after this many states", math.MaxInt64)
	sizeFlag(flags, &options.MaxMemory, "max-memory", "cut a search short at this much memory, such as 4GiB (default: most of what is free)")
	durationFlag(flags, timeout, "timeout", "cut a search short after this long, such as 10m")
}

// wantModel refuses all but one argument.
func wantModel(args []string) error {
	if len(args) == 0 {
		return usagef("MODEL is missing; give a .go file, a folder such as \".\", or one of %s", strings.Join(checker.Builtins(), ", "))
	}
	if len(args) > 1 && strings.Contains(args[1], "=") {
		return usagef("unexpected argument %q; a parameter is set with %s", args[1], words.Shell("-D", args[1]))
	}
	return wantArgs(args, "MODEL")
}

// withTimeout is context.WithTimeout, where 0 means no limit.
func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}
