package main

import (
	"context"
	"embed"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/harness"
	"github.com/mc/mc/internal/target"
)

//go:embed completion
var completionScripts embed.FS

var shells = []string{"bash", "zsh", "fish"}

func completionCommand() command {
	return command{
		name:    "completion",
		args:    "bash|zsh|fish",
		summary: "print a script that teaches your shell to complete mc's arguments",
		about:   "The script completes commands, flags, and a model's variants, parameters and\nproperties. Put one of these lines in your shell's start-up file.",
		examples: []string{
			"source <(mc completion bash)",
			"source <(mc completion zsh)",
			"mc completion fish | source",
		},
		define: func(flags *pflag.FlagSet) action {
			// The scripts call: mc completion --words -- WORD...
			asked := flags.Bool("words", false, "")
			flags.Lookup("words").Hidden = true
			return func(_ context.Context, con *console, args []string) (exitCode, error) {
				if !*asked {
					return exitPass, printCompletionScript(con, args)
				}
				for _, word := range complete(args) {
					con.printf("%s\n", words.OneLine(word))
				}
				return exitPass, nil
			}
		},
	}
}

func printCompletionScript(con *console, args []string) error {
	if err := wantArgs(args, "the shell"); err != nil {
		return err
	}
	if !slices.Contains(shells, args[0]) {
		return errors.New(words.Unknown("shell", args[0], shells))
	}
	script, err := completionScripts.ReadFile("completion/mc." + args[0])
	con.printf("%s", script)
	return err
}

// complete returns what the last of the words after "mc" may become. If there is
// nothing, the shell offers files.
func complete(line []string) []string {
	if len(line) == 0 {
		return nil
	}
	before, word := line[:len(line)-1], line[len(line)-1]
	if len(before) == 0 {
		return startingWith(word, commandNames())
	}
	cmd, err := findCommand(before[0])
	if err != nil {
		return nil
	}
	flags, _ := cmd.flagSet()
	pending := flagAwaitingValue(flags, before[len(before)-1])
	if pending != nil {
		before = before[:len(before)-1]
	}
	_ = flags.Parse(before[1:]) // what is typed so far may well be wrong

	if pending != nil {
		return startingWith(word, flagValues(cmd, flags, pending))
	}
	if name, value, joined := strings.Cut(word, "="); joined && flagAwaitingValue(flags, name) != nil {
		values := startingWith(value, flagValues(cmd, flags, flagAwaitingValue(flags, name)))
		for i := range values {
			values[i] = name + "=" + values[i]
		}
		return values
	}
	if strings.HasPrefix(word, "-") {
		return startingWith(word, flagNames(flags))
	}
	return startingWith(word, argumentValues(cmd, flags))
}

func startingWith(prefix string, candidates []string) []string {
	return slices.DeleteFunc(slices.Clone(candidates), func(word string) bool { return !strings.HasPrefix(word, prefix) })
}

func flagAwaitingValue(flags *pflag.FlagSet, word string) *pflag.Flag {
	var flag *pflag.Flag
	if name, long := strings.CutPrefix(word, "--"); long {
		flag = flags.Lookup(name)
	} else if len(word) == 2 && word[0] == '-' {
		flag = flags.ShorthandLookup(word[1:])
	}
	if flag == nil || flag.NoOptDefVal != "" {
		return nil
	}
	return flag
}

func flagNames(flags *pflag.FlagSet) []string {
	names := []string{"--help"}
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, "--"+flag.Name)
		}
	})
	return names
}

func argumentValues(cmd command, flags *pflag.FlagSet) []string {
	switch {
	case cmd.name == "confirm":
		return scenarioNames()
	case cmd.name == "list" || cmd.name == "drift" && flags.NArg() > 0:
		return checker.Builtins()
	case flags.NArg() > 0:
		return nil
	case cmd.name == "help":
		return commandNames()
	case cmd.name == "completion":
		return shells
	case strings.HasPrefix(cmd.args, "MODEL"):
		return checker.Builtins()
	}
	return nil
}

func flagValues(cmd command, flags *pflag.FlagSet, flag *pflag.Flag) []string {
	if value, ok := flag.Value.(*parsedValue); ok && value.choices != nil {
		return value.choices
	}
	var values []string
	switch flag.Name {
	case "only":
		if cmd.name == "review" {
			return harness.Protocols()
		}
	case "from", "model":
		return checker.Builtins()
	case "variant":
		for _, variant := range namedModel(cmd, flags).Variants {
			values = append(values, variant.Name)
		}
	case "property":
		for _, property := range namedModel(cmd, flags).Properties {
			values = append(values, property.Name)
		}
	case "define", "sweep":
		for _, param := range namedModel(cmd, flags).Params {
			values = append(values, param.Name+"=")
		}
	}
	return values
}

// namedModel describes the model that the line names. It is empty if there is none.
func namedModel(cmd command, flags *pflag.FlagSet) checker.Description {
	ref := flags.Arg(0)
	if flag := flags.Lookup("model"); flag != nil && flag.Changed {
		ref = flag.Value.String()
	} else if cmd.name == "replay" {
		if saved, err := readTrace(ref); err == nil {
			ref = target.LocateSaved(saved.Ref, ref)
		}
	}
	if model, err := checker.Load(ref); err == nil {
		if description, err := model.Describe(checker.Config{}); err == nil {
			return *description
		}
	}
	return checker.Description{}
}
