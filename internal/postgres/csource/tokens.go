package csource

import (
	"bytes"
	"strings"
)

type kind uint8

const (
	identifier kind = iota
	literal
	punctuator
	directiveStart // the # that begins a preprocessor line
	directiveEnd   // the end of that line
)

type token struct {
	kind kind
	text string
	line int
	// joined is true if the token touches the one before it.
	joined bool
	// offset is where it starts in the file.
	offset int
	// member is true in the name of a field, which cannot clash with any other name.
	member bool
	// renamed is what a later version of the file calls it, if that differs.
	renamed string
}

// Longest first, so that a+++b is a ++ + b.
var longPunctuators = strings.Fields("<<= >>= ... -> ++ -- << >> <= >= == != && || += -= *= /= %= &= ^= |= ##")

// scanner cuts text, from which line splices have been taken out, into tokens.
type scanner struct {
	text string
	// lineStarts holds the offsets in text at which the file's lines begin, after the first.
	lineStarts []int
	// fileStarts holds the offsets in the file at which its lines begin.
	fileStarts []int
	line       int
	tokens     []token
}

// tokenize accepts any bytes: a file may hold anything under #if 0.
func tokenize(source []byte) []token {
	s := newScanner(source)
	lineStart, inDirective, joined := true, false, false
	for at := 0; at < len(s.text); {
		rest := s.text[at:]
		if n := blankLength(rest); n > 0 {
			if rest[0] == '\n' {
				if inDirective {
					s.emit(directiveEnd, at, 0, false)
				}
				lineStart, inDirective = true, false
			}
			at, joined = at+n, false
			continue
		}
		k, n := nextToken(rest)
		if lineStart && rest[:n] == "#" {
			k, inDirective = directiveStart, true
		}
		s.emit(k, at, n, joined)
		at, joined, lineStart = at+n, true, false
	}
	if inDirective {
		s.emit(directiveEnd, len(s.text), 0, false)
	}
	return s.tokens
}

func newScanner(source []byte) *scanner {
	s := &scanner{}
	var text strings.Builder
	unmarked := bytes.TrimPrefix(source, []byte("\ufeff"))
	s.fileStarts = []int{len(source) - len(unmarked)}
	for line := range bytes.Lines(unmarked) {
		s.fileStarts = append(s.fileStarts, s.fileStarts[len(s.fileStarts)-1]+len(line))
		content, spliced := bytes.CutSuffix(bytes.TrimRight(line, "\r\n"), []byte(`\`))
		text.Write(content)
		if !spliced {
			text.WriteByte('\n')
		}
		s.lineStarts = append(s.lineStarts, text.Len())
	}
	s.text = text.String()
	return s
}

func (s *scanner) emit(k kind, at, length int, joined bool) {
	for s.line < len(s.lineStarts)-1 && s.lineStarts[s.line] <= at {
		s.line++
	}
	column := at
	if s.line > 0 {
		column -= s.lineStarts[s.line-1]
	}
	t := token{kind: k, text: s.text[at : at+length], line: s.line + 1, joined: joined, offset: s.fileStarts[s.line] + column}
	if n := len(s.tokens); n > 0 && k == identifier {
		t.member = s.tokens[n-1].text == "." || s.tokens[n-1].text == "->"
	}
	s.tokens = append(s.tokens, t)
}

// blankLength is the length of the blank or the comment that text begins with, or 0.
func blankLength(text string) int {
	switch {
	case strings.IndexByte(" \t\n\r\v\f", text[0]) >= 0:
		return 1
	case strings.HasPrefix(text, "//"):
		comment, _, _ := strings.Cut(text, "\n")
		return len(comment)
	case strings.HasPrefix(text, "/*"):
		_, after, _ := strings.Cut(text[2:], "*/")
		return len(text) - len(after)
	}
	return 0
}

func nextToken(text string) (kind, int) {
	switch first := text[0]; {
	case first == '"' || first == '\'':
		return literal, quotedLength(text)
	case isDigit(first) || first == '.' && len(text) > 1 && isDigit(text[1]):
		return literal, numberLength(text)
	case isWordByte(first):
		n := 1
		for n < len(text) && isWordByte(text[n]) {
			n++
		}
		return identifier, n
	}
	for _, p := range longPunctuators {
		if p[0] == text[0] && strings.HasPrefix(text, p) {
			return punctuator, len(p)
		}
	}
	return punctuator, 1
}

// quotedLength ends a literal that is never closed, as in "#error don't", at its line's end.
func quotedLength(text string) int {
	for n := 1; n < len(text); n++ {
		switch text[n] {
		case text[0]:
			return n + 1
		case '\n':
			return n
		case '\\':
			if !strings.HasPrefix(text[n+1:], "\n") {
				n++
			}
		}
	}
	return len(text)
}

func numberLength(text string) int {
	n := 1
	for ; n < len(text); n++ {
		exponentSign := (text[n] == '+' || text[n] == '-') && strings.IndexByte("eEpP", text[n-1]) >= 0
		if !isWordByte(text[n]) && text[n] != '.' && !exponentSign {
			break
		}
	}
	return n
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isWordByte(b byte) bool {
	return isDigit(b) || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || b == '_' || b == '$' || b >= 0x80
}
