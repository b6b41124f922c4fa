package gate

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// editor changes a TOML text by replacing scalars and adding entries. It deletes
// nothing else, so every comment stays where it is.
type editor struct {
	// mark is the byte order mark, if any, and text what follows it.
	mark, text []byte
	newline    string
	edits      []edit
}

type edit struct {
	start, end int
	text       string
}

// entry is a key, and its value as TOML.
type entry struct{ key, value string }

func newEditor(whole []byte) *editor {
	text := bytes.TrimPrefix(whole, []byte(byteOrderMark))
	e := &editor{mark: whole[:len(whole)-len(text)], text: text, newline: "\n"}
	if bytes.Contains(text, []byte("\r\n")) {
		e.newline = "\r\n"
	}
	return e
}

func (e *editor) replace(scalar *node, value string) {
	e.edits = append(e.edits, edit{scalar.start, scalar.end, value})
}

// add puts entries after a table's last, in the style of that one.
func (e *editor) add(table *node, entries []entry) {
	if len(entries) == 0 {
		return
	}
	at := table.tail
	lines := assignments(at.prefix, entries)
	var text string
	switch {
	case at.empty:
		text = " " + strings.Join(lines, ", ") + " "
	case at.inline:
		text = ", " + strings.Join(lines, ", ")
	default:
		text = e.newline + at.indent + strings.Join(lines, e.newline+at.indent)
	}
	e.edits = append(e.edits, edit{at.offset, at.offset, text})
}

// extend adds entries to the table under key. If parent has none, it returns the
// entry that makes it.
func (e *editor) extend(parent *node, key string, entries []entry) []entry {
	if table := parent.byKey[key]; table != nil {
		e.add(table, entries)
	} else if len(entries) > 0 {
		return []entry{{key, "{ " + strings.Join(assignments(nil, entries), ", ") + " }"}}
	}
	return nil
}

// list writes an array of strings, on several lines if it is long.
func (e *editor) list(names []string, indent string) string {
	const longestLine = 86
	lines := []string{""}
	for _, name := range names {
		item := " " + quote(name) + ","
		if last := lines[len(lines)-1]; last != "" && len(last)+len(item) > longestLine {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += item
	}
	if len(lines) == 1 {
		return "[" + strings.TrimSuffix(strings.TrimSpace(lines[0]), ",") + "]"
	}
	lineStart := e.newline + indent
	return "[" + lineStart + " " + strings.Join(lines, lineStart+" ") + lineStart + "]"
}

func (e *editor) apply() []byte {
	slices.SortStableFunc(e.edits, func(a, b edit) int { return a.start - b.start })
	text, done := slices.Clone(e.mark), 0
	for _, edit := range e.edits {
		text = append(append(text, e.text[done:edit.start]...), edit.text...)
		done = edit.end
	}
	return append(text, e.text[done:]...)
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func assignments(prefix []string, entries []entry) []string {
	var lines []string
	for _, entry := range entries {
		path := append(slices.Clone(prefix), entry.key)
		for i, key := range path {
			if !bareKey.MatchString(key) {
				path[i] = quote(key)
			}
		}
		lines = append(lines, strings.Join(path, ".")+" = "+entry.value)
	}
	return lines
}

// quote writes a TOML string. Go's own quoting has escapes that TOML lacks.
func quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			fmt.Fprintf(&quoted, `\%c`, r)
		case unicode.IsControl(r):
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
