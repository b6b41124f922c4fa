package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/traces"
)

// writeTAP writes version 13, the newest that prove takes.
func writeTAP(out *bytes.Buffer, r Report) {
	fmt.Fprintf(out, "TAP version 13\n1..%d\n", len(r.Cases))
	for i, c := range r.Cases {
		switch c.Outcome {
		case Passed, Warned:
			fmt.Fprintf(out, "ok %d - %s\n", i+1, tapName(c.Name))
		case Skipped:
			fmt.Fprintf(out, "ok %d - %s # SKIP %s\n", i+1, tapName(c.Name), tapName(c.Message))
			continue
		default:
			fmt.Fprintf(out, "not ok %d - %s\n", i+1, tapName(c.Name))
			if c.Place.File != "" {
				c.Message = c.Place.String() + ": " + c.Message
			}
		}
		for _, line := range words.Lines(paragraphs(c.Message, c.Detail, c.story(traces.Options{}))) {
			fmt.Fprintln(out, strings.TrimRight("# "+line, " "))
		}
	}
}

// tapName swaps # for its full-width twin. No escape for it is honoured by both
// prove and meson, and a name with "# TODO" would excuse a failure.
func tapName(name string) string { return strings.ReplaceAll(words.OneLine(name), "#", "\uFF03") }
