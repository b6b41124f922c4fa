// Package words words the small things that every command says.
package words

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/dustin/go-humanize"
)

// Count gives "1 state" or "1,024 states".
func Count[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(int64(n)) + " " + many
}

// Unknown refuses a name that is not among the valid ones, and lists those.
func Unknown(kind, name string, valid []string) string {
	message := fmt.Sprintf("unknown %s %q", kind, name)
	if nearest := Nearest(name, valid); nearest != "" {
		message += fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	if len(valid) == 0 {
		return message + "; there are none"
	}
	return message + "; choose from " + OneLine(strings.Join(valid, ", "))
}

// Nearest returns the valid name that name is likely a misspelling of, or "".
func Nearest(name string, valid []string) string {
	const longestName = 200
	if len(name) > longestName {
		return ""
	}
	nearest, limit := "", min(len(name)/2, max(2, 1+len(name)/4))+1
	for _, candidate := range valid {
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance < limit && distance < len(candidate) {
			nearest, limit = candidate, distance
		}
	}
	return nearest
}

// Capitalize puts the first letter in upper case.
func Capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// OneLine writes as Go escapes whatever a terminal or an XML parser would act on
// or refuse: control characters, line breaks, changes of writing direction and
// bytes that are not UTF-8. So a user's text can neither start a line nor steer a
// terminal. A second OneLine leaves the result as it is.
func OneLine(text string) string {
	var line strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&line, `\x%02x`, text[0])
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control, unicode.Noncharacter_Code_Point):
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			line.WriteString(text[:size])
		}
		text = text[size:]
	}
	return line.String()
}

// Lines splits text at its line breaks, and makes each line safe as OneLine does.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		lines = append(lines, OneLine(strings.ReplaceAll(line, "\t", "    ")))
	}
	return lines
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./,:=+@%-]+$`)

// Shell joins arguments into a command that a POSIX shell splits back into them.
func Shell(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = arg
		if !plainWord.MatchString(arg) {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

var notInFileName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// FileName makes a portable file name, with no extension, out of parts. Unlike
// parts may give the same name.
func FileName(parts ...string) string {
	const longest = 120
	name := strings.Trim(notInFileName.ReplaceAllString(strings.Join(parts, "-"), "-"), "-")
	return name[:min(len(name), longest)]
}

var markdownMarks = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~#!$]")

// Markdown escapes text for one line or one table cell.
func Markdown(text string) string {
	return markdownMarks.ReplaceAllString(OneLine(text), `\$0`)
}
