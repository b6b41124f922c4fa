package sqltext

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

type tokenKind int

const (
	word   tokenKind = iota // a keyword or a plain name, folded
	quoted                  // a name in double quotes
	literal
	symbol
)

type token struct {
	kind tokenKind
	text string
}

func (t token) is(keyword string) bool {
	return (t.kind == word || t.kind == symbol) && t.text == keyword
}

var dollarQuote = regexp.MustCompile(`^\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$`)

// tokenize drops spaces and comments. backslashes is true where standard_conforming_strings
// is off. wellFormed is false if the server's scanner would have refused the text.
func tokenize(sql string, backslashes bool) (tokens []token, wellFormed bool) {
	wellFormed = true
	for sql != "" {
		var t token
		closed := true
		switch c := sql[0]; {
		case c <= ' ':
			sql = sql[1:]
			continue
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
			continue
		case strings.HasPrefix(sql, "/*"):
			sql = afterComment(sql)
			continue
		case c == '\'':
			t.kind = literal
			t.text, sql, closed = cutQuoted(sql, backslashes)
		case hasPrefixFold(sql, "e'"):
			t.kind = literal
			t.text, sql, closed = cutQuoted(sql[1:], true)
		case c == '"':
			t.kind = quoted
			t.text, sql, closed = cutQuoted(sql, false)
		case hasPrefixFold(sql, `u&"`):
			t.kind = quoted
			t.text, sql, closed = cutQuoted(sql[2:], false)
			t.text, sql = unescapeUnicode(t.text, sql)
		case c == '$' && dollarQuote.MatchString(sql):
			tag := dollarQuote.FindString(sql)
			t.kind = literal
			t.text, sql, closed = strings.Cut(sql[len(tag):], tag)
		case isWordByte(c) && c != '$':
			n := 1
			for n < len(sql) && isWordByte(sql[n]) {
				n++
			}
			t.text, sql = foldASCII(sql[:n]), sql[n:]
		default:
			t, sql, closed = token{symbol, sql[:1]}, sql[1:], c != '\\'
		}
		tokens, wellFormed = append(tokens, t), wellFormed && closed
	}
	return tokens, wellFormed
}

func isWordByte(c byte) bool {
	return c >= utf8.RuneSelf || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// foldASCII leaves other letters alone, as the server does in a multibyte encoding.
func foldASCII(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c | 0x20
		}
	}
	return string(folded)
}

// afterComment skips a block comment, and those nested in it.
func afterComment(sql string) string {
	for depth := 0; sql != ""; {
		switch {
		case strings.HasPrefix(sql, "/*"):
			depth, sql = depth+1, sql[2:]
		case strings.HasPrefix(sql, "*/") && depth == 1:
			return sql[2:]
		case strings.HasPrefix(sql, "*/"):
			depth, sql = depth-1, sql[2:]
		default:
			sql = sql[1:]
		}
	}
	return ""
}

// cutQuoted splits off what stands between sql's first byte and its match.
func cutQuoted(sql string, backslashes bool) (text, rest string, closed bool) {
	var inner []byte
	for i, quote := 1, sql[0]; i < len(sql); i++ {
		more := i+1 < len(sql)
		switch c := sql[i]; {
		case more && (c == quote && sql[i+1] == quote || c == '\\' && backslashes):
			i++
		case c == quote:
			return string(inner), sql[i+1:], true
		}
		inner = append(inner, sql[i])
	}
	return string(inner), "", false
}

var escapeClause = regexp.MustCompile(`(?i)^\s*uescape\s*'([[:ascii:]])'`)

// unescapeUnicode decodes the name of U&"name", and takes its UESCAPE clause off rest.
func unescapeUnicode(name, rest string) (decoded, after string) {
	escape := `\`
	if found := escapeClause.FindStringSubmatch(rest); found != nil {
		escape, rest = found[1], rest[len(found[0]):]
	}
	mark := regexp.QuoteMeta(escape)
	sequence := regexp.MustCompile(mark + mark + `|(?:` + mark + `(?:\+[[:xdigit:]]{6}|[[:xdigit:]]{4}))+`)
	return sequence.ReplaceAllStringFunc(name, func(text string) string {
		if text == escape+escape {
			return escape
		}
		var units []uint16 // two escapes may be the halves of one character
		for _, digits := range strings.Split(text, escape)[1:] {
			code, _ := strconv.ParseInt(digits, 16, 32)
			if code <= 0xFFFF {
				units = append(units, uint16(code))
			} else {
				units = utf16.AppendRune(units, rune(code))
			}
		}
		return string(utf16.Decode(units))
	}), rest
}
