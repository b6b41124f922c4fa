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
		"m": datePattern, "t": datePattern, "n": epochPattern,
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

// read takes the PID and the process type from a message's prefix, and reports whether it fits.
func (p *prefixPattern) read(m *message) bool {
	found := p.FindStringSubmatch(m.stamp)
	for i, text := range found {
		switch name := p.SubexpNames()[i]; {
		case text == "":
		case name == "pid":
			m.PID, _ = strconv.Atoi(text)
		case name == "hexpid":
			m.PID = hexadecimal(text)
		case name == "backend":
			m.Backend = strings.TrimSpace(text)
		}
	}
	return found != nil
}

func hexadecimal(digits string) int {
	n, _ := strconv.ParseInt(digits, 16, 32)
	return int(n)
}
