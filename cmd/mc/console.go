package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/traces"
)

// console is a command's standard streams.
type console struct {
	stdin io.Reader
	// stdout remembers a failed write, which run turns into exit 2.
	stdout *stickyWriter
	stderr io.Writer
	// color is true if stdout takes colours. columns is its width, or 0 if it is no
	// terminal; width is where to wrap in either case.
	color          bool
	columns, width int
	// statusWidth is the columns of stderr, or 0 if a line there cannot be redrawn.
	statusWidth int
}

const defaultWidth = 100

func newConsole(stdin io.Reader, stdout, stderr io.Writer) *console {
	con := &console{stdin: stdin, stdout: &stickyWriter{w: stdout}, stderr: stderr, width: defaultWidth}
	if width := terminalWidth(stdout); width > 0 {
		con.columns, con.width = width, width
		con.color = os.Getenv("NO_COLOR") == ""
	}
	con.statusWidth = terminalWidth(stderr)
	return con
}

// terminalWidth is 0 unless w is a terminal that takes escape sequences.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// printf writes to standard output.
func (c *console) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(c.stdout, format, args...)
}

// notef writes a line to standard error.
func (c *console) notef(format string, args ...any) {
	_, _ = fmt.Fprintf(c.stderr, format+"\n", args...)
}

// printJSON writes one JSON value to standard output.
func (c *console) printJSON(value any) error {
	encoder := json.NewEncoder(c.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (c *console) traceOptions(verbose bool) traces.Options {
	return traces.Options{Color: c.color, Verbose: verbose, Width: c.columns}
}

func (c *console) reportOptions() report.Options {
	return report.Options{Color: c.color, Width: c.columns}
}

// style is the parameters of a terminal's escape sequence for colour.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
)

func (c *console) paint(s style, text string) string {
	if !c.color {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

type stickyWriter struct {
	w   io.Writer
	err error
}

func (s *stickyWriter) Write(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.w.Write(p)
	}
	return n, s.err
}
