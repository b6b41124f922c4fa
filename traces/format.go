package traces

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Format is a way of writing a trace.
type Format string

// The formats.
const (
	Story   Format = "story"   // for a terminal
	Mail    Format = "mail"    // plain text in lanes, at most 78 columns wide
	HTML    Format = "html"    // one page that needs no network
	SVG     Format = "svg"     // a picture for documents
	Mermaid Format = "mermaid" // a sequence diagram
	ITF     Format = "itf"     // the Informal Trace Format of Apalache and Quint
	Saved   Format = "saved"   // what Read reads
)

// endings is searched in order, so .itf.json stands before .json.
var endings = []struct {
	suffix string
	format Format
}{
	{".html", HTML}, {".svg", SVG}, {".mmd", Mermaid}, {".itf.json", ITF}, {".json", Saved}, {".txt", Mail},
}

// FormatOf returns the format that a file's name ends in.
func FormatOf(filename string) (Format, error) {
	var known []string
	for _, e := range endings {
		if strings.HasSuffix(strings.ToLower(filename), e.suffix) {
			return e.format, nil
		}
		known = append(known, e.suffix)
	}
	return "", fmt.Errorf("cannot tell a trace format from the name %q: end it in %s", filename, list(known, "or"))
}

// Options adjusts a rendering. ITF and Saved ignore it.
type Options struct {
	// Color colours a Story with ANSI escapes.
	Color bool
	// Verbose shows the steps that are otherwise folded.
	Verbose bool
	// Width is the number of columns at which a Story wraps; 0 is for no wrapping.
	Width int
}

var renderers = map[Format]func(*bytes.Buffer, *Trace, Options) error{
	Story:   writeStory,
	Mail:    writeMail,
	HTML:    writeHTML,
	SVG:     writeSVG,
	Mermaid: writeMermaid,
	ITF:     writeITF,
	Saved:   writeSaved,
}

// Write renders t to w. The same trace and options give the same bytes. A trace
// that Read would refuse is refused here too, and nothing is written.
func Write(w io.Writer, t *Trace, f Format, o Options) error {
	render, ok := renderers[f]
	if !ok {
		return fmt.Errorf("unknown trace format %q", f)
	}
	if t == nil {
		return errors.New("there is no trace to write")
	}
	if err := t.validate(); err != nil {
		return fmt.Errorf("invalid trace: %w", err)
	}
	if f != ITF && f != Saved {
		t = t.forPeople()
	}
	var out bytes.Buffer
	if err := render(&out, t, o); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}
