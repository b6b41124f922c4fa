package pglog

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	hidden = "[hidden]"
	// maxField bounds the text kept of a message, detail, hint or context.
	maxField = 16 << 10
)

var (
	// secretOnwards is the start of anything that may hold a password. Where one ends
	// cannot always be told, so the rest of the text goes with it.
	secretOnwards = regexp.MustCompile(`(?is)(\bconnection\s*(?:\$|/\*|--|(?:e|u&)?')|connection (?:info )?string|invalid connection option|` +
		`(?:password|secret)\s*(?:=|(?:e|u&)?'|\$)|postgres(?:ql)?://|percent-encoded|\bin URI\b|\bURI query|at or near).*`)
	// secretWords has a word of each: the expression is slow, and most messages have none.
	secretWords = newWordSet("connection", "password", "secret", "postgres", "percent-", "in uri", "uri query", "at or near")
)

// clean makes text fit to print: no password, no invalid UTF-8, and no control
// character but the newline.
func clean(text string) string {
	text = printable(text)
	if secretWords.anyIn([]byte(text)) {
		return secretOnwards.ReplaceAllString(text, "$1 "+hidden)
	}
	return text
}

func printable(text string) string {
	if len(text) > maxField {
		text = strings.Clone(text[:maxField])
	}
	if isPlainASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\r' || r == '\f' || r == '\v':
			return ' '
		case r != '\n' && unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}
