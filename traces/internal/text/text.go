// Package text makes a user's words safe to show, and fits them into columns.
// Widths are those of a terminal: a wide character takes two columns.
package text

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/mc/mc/internal/base/words"
)

// Clean makes s one line that is safe to show.
func Clean(s string) string { return words.OneLine(s) }

// Width returns the number of columns that clean text takes.
func Width(s string) int {
	if strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return uniseg.StringWidth(s)
	}
	return len(s)
}

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Pad fills s with spaces up to width.
func Pad(s string, width int) string { return s + Spaces(width-Width(s)) }

// PadLeft aligns s to the right of width columns.
func PadLeft(s string, width int) string { return Spaces(width-Width(s)) + s }

// Shorten cuts s to width, with ".." where the rest was.
func Shorten(s string, width int) string {
	if Width(s) <= width {
		return s
	}
	head, _ := cut(s, width-2)
	return head + ".."
}

// Wrap breaks s into lines of at most width columns, at spaces where it can. It
// returns at least one line, and just one if width is not positive.
func Wrap(s string, width int) []string {
	if width <= 0 {
		return []string{s}
	}
	var lines []string
	for {
		head, rest := cut(s, width)
		if rest != "" && rest[0] != ' ' {
			at := breakPoint(head)
			head, rest = s[:at], s[at:]
		}
		lines = append(lines, strings.TrimRight(head, " "))
		if s = strings.TrimLeft(rest, " "); s == "" {
			return lines
		}
	}
}

// breakPoint returns where to end a full line: at its last space, or else
// between the parts of a name such as slots[0].inUse.
func breakPoint(line string) int {
	if at := strings.LastIndexByte(line, ' '); at > 0 {
		return at
	}
	if at := strings.LastIndexAny(line, ".[(/"); at > len(line)/3 {
		return at
	}
	return len(line)
}

// cut splits s after width columns, and after one character at the least.
func cut(s string, width int) (head, rest string) {
	rest = s
	for used, state := 0, -1; rest != ""; {
		_, after, columns, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if used += columns; used > width && len(rest) < len(s) {
			break
		}
		rest, state = after, next
	}
	return s[:len(s)-len(rest)], rest
}
