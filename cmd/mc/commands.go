package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/base/words"
)

// commands lists the subcommands in the order of mc --help.
func commands() []command {
	return []command{
		reviewCommand(),
		checkCommand(),
		listCommand(),
		newCommand(),
		replayCommand(),
		compareCommand(),
		gateCommand(),
		simulateCommand(),
		exploreCommand(),
		mutateCommand(),
		driftCommand(),
		confirmCommand(),
		explainCommand(),
		completionCommand(),
		versionCommand(),
		helpCommand(),
	}
}

// command is one subcommand.
type command struct {
	name string
	// args is what follows the name in the usage line, such as "MODEL [flags]".
	args string
	// summary is its line in mc --help; a command without one is not listed.
	summary string
	// about is the rest of its help, with its exit codes.
	about    string
	examples []string
	// define declares the flags, and returns what to do once they are parsed.
	define func(*pflag.FlagSet) action
}

// action carries out a command on the arguments that are not flags. An error
// makes the exit code 2, whatever is returned beside it.
type action func(ctx context.Context, con *console, args []string) (exitCode, error)

func findCommand(name string) (command, error) {
	for _, cmd := range commands() {
		if cmd.name == name {
			return cmd, nil
		}
	}
	return command{}, errors.New(words.Unknown("command", name, commandNames()))
}

func commandNames() []string {
	var names []string
	for _, cmd := range commands() {
		if cmd.summary != "" {
			names = append(names, cmd.name)
		}
	}
	return names
}

func (c command) flagSet() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}
	return flags, c.define(flags)
}

func (c command) usage() string { return strings.TrimSpace("mc " + c.name + " " + c.args) }

func (c command) misused(err error) error {
	return fmt.Errorf("%w\nUsage: %s\nSee mc %s --help.", err, c.usage(), c.name) //nolint:staticcheck // shown whole to the user
}

// usageError is a mistake on the command line. It is shown with the usage.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// wantArgs refuses all but one argument for each of names.
func wantArgs(args []string, names ...string) error {
	switch {
	case len(args) < len(names):
		return usagef("%s is missing", names[len(args)])
	case len(args) > len(names):
		return usagef("unexpected argument %q", args[len(names)])
	}
	return nil
}
