package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/base/words"
)

// subjectFlags say what is checked, so with two values the result could be read as one
// of both. Any other flag may be overridden by a later one.
var subjectFlags = []string{"variant", "from", "for", "source", "base", "witness"}

// parseFlags is flags.Parse, but refuses the slips that pflag would take for
// something else than was meant.
func parseFlags(flags *pflag.FlagSet, args []string) error {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "-") && flags.Lookup(name[1:]) != nil {
			return fmt.Errorf("%s needs two dashes: -%s", name, name)
		}
	}
	err := flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		if name, long := strings.CutPrefix(value, "--"); long && flags.Lookup(name) != nil {
			return fmt.Errorf("--%s needs a value before %s", flag.Name, value)
		}
		if slices.Contains(subjectFlags, flag.Name) && flag.Value.Type() == "string" && flag.Changed && flag.Value.String() != value {
			return onlyOne(flag.Name)
		}
		return flags.Set(flag.Name, value)
	})
	return suggestFlag(err, flags)
}

func onlyOne(flag string) error {
	if flag == "variant" {
		return errors.New("only one --variant can be given; mc compare takes several")
	}
	return fmt.Errorf("only one --%s can be given", flag)
}

func suggestFlag(err error, flags *pflag.FlagSet) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest := words.Nearest(unknown.GetSpecifiedName(), names); nearest != "" {
		return fmt.Errorf("%w (did you mean --%s?)", err, nearest)
	}
	return err
}
