package main

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

// onTerminal starts mc with a terminal of 60 columns for all its streams.
func onTerminal(t *testing.T, env string, args ...string) (*exec.Cmd, *os.File) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "mc", args...)
	cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=", env)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 60})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = terminal.Close() })
	return cmd, terminal
}

func TestColourOnlyOnATerminal(t *testing.T) {
	inModels(t)
	for env, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		cmd, terminal := onTerminal(t, env, "check", "handoff.go")
		out, _ := io.ReadAll(terminal) // a closed terminal reads as an error
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() != 1 || bytes.Contains(out, []byte("\x1b[0m")) != want {
			t.Errorf("%s: %v: %q", env, cmd.ProcessState, out)
		}
	}
	if _, out, _ := runMC(t, "check", "handoff.go"); strings.Contains(out, "\x1b") {
		t.Errorf("colour in a pipe: %q", out)
	}
}

func TestClosedPipeCostsNoFile(t *testing.T) {
	inModels(t)
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = reader.Close()
	defer func() { _ = writer.Close() }()
	cmd := exec.Command("mc", "check", "handoff.go", "--trace", "bug.svg")
	cmd.Stdout = writer
	_ = cmd.Run()
	if _, err := os.Stat("bug.svg"); err != nil || cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("%v, %v", cmd.ProcessState, err)
	}
}

func TestSignalEndsASearchWithItsCounts(t *testing.T) {
	inModels(t)
	// Under nohup the signal is ignored, and mc would inherit that. Catching it here gives mc the default.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		cmd, terminal := onTerminal(t, "NO_COLOR=1", "check", "counter.go", "-D", "limit=0", "-D", "bound=0", "--workers", "1", "--timeout", "1m")
		screen := bufio.NewReader(terminal)
		progress, err := screen.ReadString('\x1b')
		if err != nil || !strings.HasPrefix(progress, "\r") || !strings.Contains(progress, "depth") || len(progress) > 61 {
			t.Errorf("the progress line is %q, %v", progress, err)
		}
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		rest, _ := io.ReadAll(screen)
		_ = cmd.Wait()
		if text := string(rest); cmd.ProcessState.ExitCode() != 3 || !strings.Contains(text, "\r\x1b[Kcounter") ||
			!strings.Contains(text, " transitions") || !strings.Contains(text, "interrupt") {
			t.Errorf("%v: %v: %q", signal, cmd.ProcessState, text)
		}
	}
}
