// Command mc checks models of PostgreSQL's logical-replication protocols. Run
// mc --help, or see docs/command.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
)

// exitCode is how a command ends.
type exitCode int

const (
	exitPass       exitCode = 0
	exitFail       exitCode = 1 // a violation, or a verdict other than the expected one
	exitBadInput   exitCode = 2 // also an output that could not be written
	exitIncomplete exitCode = 3
)

func main() {
	watchAddressSpace()
	// A closed pipe is a failed write, not a death: files are still to be saved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(int(run(interruptible(), newConsole(os.Stdin, os.Stdout, os.Stderr), os.Args[1:])))
}

// interruptible returns a context that ends at the first Ctrl-C, SIGTERM or SIGHUP,
// so that a command can save and report how far it got. A second Ctrl-C or SIGTERM kills.
func interruptible() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	hangups := make(chan os.Signal, 1)
	if !signal.Ignored(syscall.SIGHUP) { // under nohup it stays ignored
		signal.Notify(hangups, syscall.SIGHUP)
	}
	go func() {
		select {
		case <-signals:
		case <-hangups:
		}
		cancel()
		// timeout(1) signals the process and then its group: that is one request.
		time.Sleep(repeatedSignalGap)
		signal.Stop(signals)
	}()
	return ctx
}

const repeatedSignalGap = 500 * time.Millisecond

// run carries out one command line, and is the only place that prints errors.
func run(ctx context.Context, con *console, args []string) (code exitCode) {
	defer func() {
		if os.Getenv("GOTRACEBACK") != "" {
			return
		}
		if fault := recover(); fault != nil {
			con.notef("mc: internal error: %v\nThis is a bug in mc. Please report it, with the output under GOTRACEBACK=1.", fault)
			code = exitBadInput
		}
	}()
	code, err := dispatch(ctx, con, args)
	if errors.Is(con.stdout.err, syscall.EPIPE) {
		return exitBadInput // as after "| head", which needs no message
	}
	if con.stdout.err != nil {
		err = fmt.Errorf("cannot write to standard output: %w", con.stdout.err)
	}
	if err == nil {
		return code
	}
	con.notef("%s", explainError(err))
	return exitBadInput
}

// workflowCommand is the start of a line that a CI runner would obey. Only a model's
// own text, quoted in an error, can put one there.
var workflowCommand = regexp.MustCompile(`\n(\s*(?:::|##))`)

// explainError leaves an error that starts with file:line as editors read it.
func explainError(err error) string {
	message := workflowCommand.ReplaceAllString(strings.Join(words.Lines(err.Error()), "\n"), `\n$1`)
	if placed, ok := errors.AsType[*checker.Error](err); ok && placed.Position.Line > 0 {
		return message
	}
	return "mc: " + message
}

func dispatch(ctx context.Context, con *console, args []string) (exitCode, error) {
	if len(args) == 0 {
		con.notef("%s", strings.TrimSuffix(overview(), "\n"))
		return exitBadInput, nil
	}
	name, args := args[0], args[1:]
	switch name {
	case "-h", "--help":
		name = "help"
	case "--version":
		name = "version"
	}
	cmd, err := findCommand(name)
	if err != nil {
		return exitBadInput, err
	}
	flags, act := cmd.flagSet()
	err = parseFlags(flags, args)
	if errors.Is(err, pflag.ErrHelp) {
		con.printf("%s", cmd.help(con.width))
		return exitPass, nil
	}
	if err != nil {
		return exitBadInput, cmd.misused(err)
	}
	code, err := act(ctx, con, flags.Args())
	if _, ok := errors.AsType[usageError](err); ok {
		err = cmd.misused(err)
	}
	return code, err
}
