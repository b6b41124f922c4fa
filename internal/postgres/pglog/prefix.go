package pglog

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// prefixPattern is a log_line_prefix that the user gave.
type prefixPattern struct {
	*regexp.Regexp
}

var (
	escape = regexp.MustCompile(`(?s)%(-?\d*)(.?)`)

	escapePatterns = map[string]string{
		"m": `(?P<time>` + datePattern + `)`, "t": `(?P<time>` + datePattern + `)`, "n": `(?P<time>` + epochPattern + `)`,
		"s": datePattern, "p": `(?P<pid>\d+)`, "c": `[0-9a-f]+\.(?P<hexpid>[0-9a-f]+)`, "b": `(?P<backend>.*?)`,
		"l": `\d+`, "x": `\d+`, "P": `\d*`, "Q": `-?\d+`, "e": `\w{5}`, "v": `(?:-?\d+/\d+)?`,
		"a": `.*?`, "u": `.*?`, "d": `.*?`, "r": `.*?`, "h": `.*?`, "L": `.*?`, "i": `.*?`, "%": `%`,
	}
)

func compilePrefix(prefix string) (*prefixPattern, error) {
	var pattern strings.Builder
	done, optional := 0, 0
	for _, at := range escape.FindAllStringSubmatchIndex(prefix, -1) {
		pattern.WriteString(regexp.QuoteMeta(prefix[done:at[0]]))
		done = at[1]
		padded, letter := at[3] > at[2], prefix[at[4]:at[5]]
		switch field, known := escapePatterns[letter]; {
		case letter == "q": // only sessions print the rest
			pattern.WriteString("(?:")
			optional++
		case !known:
			return nil, fmt.Errorf("the log_line_prefix %q has the unknown escape %%%s", prefix, letter)
		case padded:
			pattern.WriteString(" *" + field + " *")
		default:
			pattern.WriteString(field)
		}
	}
	// Shells and editors lose the space with which a prefix ends.
	pattern.WriteString(regexp.QuoteMeta(strings.TrimRight(prefix[done:], " ")) + strings.Repeat(")?", optional))
	compiled, err := regexp.Compile("^" + pattern.String() + " *$")
	if err != nil {
		return nil, fmt.Errorf("the log_line_prefix %q cannot be used: %w", prefix, err)
	}
	return &prefixPattern{compiled}, nil
}

// apply reads each record's prefix, and drops those that have another.
func (p *prefixPattern) apply(records []Record) []Record {
	kept := records[:0]
	for _, record := range records {
		if !record.hasPrefix || p.read(&record) {
			kept = append(kept, record)
		}
	}
	return kept
}

func (p *prefixPattern) read(record *Record) bool {
	found := p.FindStringSubmatch(record.prefix)
	for i, text := range found {
		switch name := p.SubexpNames()[i]; {
		case text == "":
		case name == "time":
			if at, zone, _ := findTime(text); at.After(record.Time) {
				record.Time, record.Zone = at, zone
			}
		case name == "pid":
			record.PID, _ = strconv.Atoi(text)
		case name == "hexpid":
			record.PID = hexadecimal(text)
		case name == "backend":
			record.Backend = clean(strings.TrimSpace(text))
		}
	}
	return found != nil
}

func hexadecimal(digits string) int {
	n, _ := strconv.ParseInt(digits, 16, 32)
	return int(n)
}
