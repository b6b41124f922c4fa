package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/base/words"
)

func helpCommand() command {
	return command{
		name:     "help",
		args:     "[COMMAND]",
		summary:  "show a command's flags and examples",
		examples: []string{"mc help check"},
		define:   func(*pflag.FlagSet) action { return showHelp },
	}
}

func showHelp(_ context.Context, con *console, args []string) (exitCode, error) {
	if len(args) == 0 {
		con.printf("%s", overview())
		return exitPass, nil
	}
	if err := wantArgs(args, "COMMAND"); err != nil {
		return exitBadInput, err
	}
	cmd, err := findCommand(args[0])
	if err != nil {
		return exitBadInput, err
	}
	con.printf("%s", cmd.help(con.width))
	return exitPass, nil
}

func overview() string {
	var text strings.Builder
	text.WriteString(`mc explores every interleaving of a model of PostgreSQL's logical-replication
workers. It proves the model's properties, or prints a run that breaks one.

Usage: mc COMMAND [arguments]

Commands:
`)
	for _, cmd := range commands() {
		if cmd.summary != "" {
			fmt.Fprintf(&text, "  %-11s %s\n", cmd.name, cmd.summary)
		}
	}
	text.WriteString(`
Examples:
  mc review ~/postgres --patch v3.patch
  mc list
  mc check launcher --variant original
  mc check launcher --variant restore-latch
  mc new mypatch --from launcher

Exit codes:
  0  every property holds, and the search was complete
  1  a property is violated
  2  bad usage, a bad model, or an output that could not be written
  3  no violation found, but the search was cut short
`)
	return text.String()
}

func (c command) help(width int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Usage: %s\n", c.usage())
	if c.about != "" {
		fmt.Fprintf(&text, "\n%s\n", strings.TrimSpace(c.about))
	} else if c.summary != "" {
		fmt.Fprintf(&text, "\n%s.\n", words.Capitalize(c.summary))
	}
	if flags, _ := c.flagSet(); flags.HasAvailableFlags() {
		// A switch reads better without the values that it may take.
		const values = "[=true|false]"
		usages := strings.ReplaceAll(flags.FlagUsagesWrapped(width), values, strings.Repeat(" ", len(values)))
		fmt.Fprintf(&text, "\nFlags:\n%s", usages)
	}
	if len(c.examples) > 0 {
		fmt.Fprintf(&text, "\nExamples:\n  %s\n", strings.Join(c.examples, "\n  "))
	}
	return text.String()
}
