package pglog

import (
	"regexp"
	"strings"
	"unicode"
)

const hidden = "[hidden]"

var (
	// connectionClause is CONNECTION and its literal, which may be in pieces or lack its end.
	connectionClause = regexp.MustCompile(`(?is)\bconnection\s*(?:e(?:'(?:[^'\\]|\\.|'')*(?:'\s*|\\?$))+|(?:u&)?(?:'[^']*(?:'\s*|$))+)`)
	// secretOnwards is anything else that may hold a password. Where one ends cannot
	// always be told, so the rest of the text goes with it.
	secretOnwards = regexp.MustCompile(`(?is)(\bconnection\s*(?:\$|/\*|--)|connection (?:info )?string|(?:password|secret)\s*(?:=|e?'|\$)|postgres(?:ql)?://).*`)
)

// clean makes text fit to print: no password, no invalid UTF-8, and no control
// character but the newline.
func clean(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\r' || r == '\f' || r == '\v':
			return ' '
		case r != '\n' && unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text[:min(len(text), maxField)])
	// The expressions are slow, and most messages have none of their words.
	lower := strings.ToLower(text)
	for _, word := range []string{"connection", "password", "secret", "://"} {
		if strings.Contains(lower, word) {
			text = connectionClause.ReplaceAllLiteralString(text, "CONNECTION "+hidden+" ")
			return secretOnwards.ReplaceAllString(text, "$1"+hidden)
		}
	}
	return strings.Clone(text)
}
