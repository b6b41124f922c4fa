package traces_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/mc/mc/traces"
	"github.com/mc/mc/traces/internal/text"
)

func TestHostileTextStaysText(t *testing.T) {
	for _, s := range hostileTexts {
		t.Run(text.Shorten(text.Clean(s), 20), func(t *testing.T) {
			trace := hostile(s)
			checkEveryFormat(t, trace)
			crowd := hostile(s)
			for i := range 40 {
				crowd.Processes = append(crowd.Processes, fmt.Sprint(s, "[", i, "]"))
				crowd.Steps = append(crowd.Steps, traces.Step{Process: crowd.Processes[i+2], Note: s})
			}
			checkMail(t, render(t, crowd, traces.Mail, traces.Options{}))
			checkSVG(t, render(t, crowd, traces.SVG, traces.Options{}))
			// Wrapping may move spaces, but no character is lost.
			want := strings.ReplaceAll(text.Clean(s), " ", "")
			for f, got := range map[traces.Format]string{
				traces.Story: render(t, trace, traces.Story, traces.Options{}),
				traces.Mail:  render(t, trace, traces.Mail, traces.Options{}),
				traces.SVG:   checkSVG(t, render(t, trace, traces.SVG, traces.Options{})),
			} {
				if !strings.Contains(strings.Join(strings.Fields(got), ""), want) {
					t.Errorf("%s lacks %q:\n%s", f, want, got)
				}
			}
		})
	}
}

func TestEmptyAndLargeTraces(t *testing.T) {
	unmoved := deadlock()
	unmoved.Steps = nil
	for _, trace := range []*traces.Trace{{}, unmoved, large()} {
		checkEveryFormat(t, trace)
	}
}

func FuzzRead(f *testing.F) {
	for _, trace := range []*traces.Trace{{}, deadlock(), lasso(), hostile("<\n#漢")} {
		f.Add(strings.Join(strings.Fields(render(f, trace, traces.Saved, traces.Options{})), " "))
	}
	f.Fuzz(func(t *testing.T, saved string) {
		if trace, err := traces.Read(strings.NewReader(saved)); err == nil {
			checkEveryFormat(t, trace)
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add("a b")
	f.Fuzz(func(t *testing.T, s string) { checkEveryFormat(t, hostile(s)) })
}

// checkEveryFormat checks what each format promises, whatever the trace says.
func checkEveryFormat(t *testing.T, trace *traces.Trace) {
	t.Helper()
	checkLines(t, render(t, trace, traces.Story, traces.Options{Width: 60}), 60)
	checkPrintable(t, colourEscape.ReplaceAllString(render(t, trace, traces.Story, traces.Options{Color: true, Verbose: true}), ""))
	checkMail(t, render(t, trace, traces.Mail, traces.Options{}))
	checkSVG(t, render(t, trace, traces.SVG, traces.Options{}))
	checkMermaid(t, render(t, trace, traces.Mermaid, traces.Options{}))
	checkHTML(t, render(t, trace, traces.HTML, traces.Options{}))
	readITF(t, trace)
	if _, err := traces.Read(strings.NewReader(render(t, trace, traces.Saved, traces.Options{}))); err != nil {
		t.Error(err)
	}
}

func checkPrintable(t *testing.T, out string) {
	t.Helper()
	acts := func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl) }
	if !utf8.ValidString(out) || strings.ContainsFunc(out, acts) {
		t.Errorf("unprintable text in %q", out)
	}
}

func checkLines(t *testing.T, out string, width int) {
	t.Helper()
	checkPrintable(t, out)
	for line := range strings.SplitSeq(out, "\n") {
		if uniseg.StringWidth(line) > width || strings.HasSuffix(line, " ") {
			t.Errorf("wider than %d, or ends in a space: %q", width, line)
		}
	}
}

var mailMarkup = regexp.MustCompile(`(?m)^(From |>|--|\.$)`)

func checkMail(t *testing.T, out string) {
	t.Helper()
	checkLines(t, out, 78)
	if found := mailMarkup.FindString(out); found != "" {
		t.Errorf("a line begins with %q:\n%s", found, out)
	}
}

// checkSVG returns the text of the picture.
func checkSVG(t *testing.T, out string) string {
	t.Helper()
	var words strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(out)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return words.String()
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, out)
		}
		switch token := token.(type) {
		case xml.CharData:
			words.Write(token)
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "title", "style", "rect", "path", "text"}, token.Name.Local) {
				t.Errorf("unexpected element %s", token.Name.Local)
			}
		}
	}
}

// mermaidStatement allows, in text, none of the characters that mean something to Mermaid.
var mermaidStatement = regexp.MustCompile(
	`^    (end|rect rgba\([0-9., ]+\)|(participant p\d+ as|loop|Note over p\d+(,p\d+)?:|p\d+(-\)|--x|--?>>)p\d+:) ([^#;<>%{}$&"\\]|#\d+;|<br/>)+)$`)

func checkMermaid(t *testing.T, out string) {
	t.Helper()
	checkPrintable(t, out)
	for _, line := range strings.Split(strings.TrimSuffix(out, "\n"), "\n")[1:] {
		if !mermaidStatement.MatchString(line) {
			t.Errorf("not a plain statement: %q", line)
		}
	}
}

func checkHTML(t *testing.T, out string) {
	t.Helper()
	if strings.Count(out, "<script") != 2 || strings.Count(out, "</script") != 2 || strings.Contains(out, "<img") || strings.Contains(out, "<!--") {
		t.Errorf("markup got into the page:\n%s", assets.ReplaceAllString(out, ""))
	}
}
