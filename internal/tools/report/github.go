package report

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mc/mc/internal/base/words"
)

var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeGitHub writes an annotation for each case that did not pass. No other
// line holds a user's text, which the runner could take for a command.
func writeGitHub(out *bytes.Buffer, r Report) {
	for _, c := range r.Cases {
		if c.Outcome.quiet() {
			continue
		}
		fmt.Fprintf(out, "::%s ", c.Outcome.level())
		if c.Place.File != "" {
			fmt.Fprintf(out, "file=%s,", githubProperty.Replace(filepath.ToSlash(c.Place.File)))
		}
		if c.Place.Line > 0 {
			fmt.Fprintf(out, "line=%d,", c.Place.Line)
		}
		summary := ""
		if c.Trace != nil {
			summary = c.Trace.Summary
		}
		message := strings.Join(words.Lines(paragraphs(c.Message, summary, c.Detail)), "\n")
		fmt.Fprintf(out, "title=%s::%s\n", githubProperty.Replace(words.OneLine(c.Name)), githubMessage.Replace(message))
	}
	fmt.Fprintln(out, tally(r))
}
