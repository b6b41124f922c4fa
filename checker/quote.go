package checker

import (
	"strings"
)

// quote returns the statement that begins on a line of Go or C, as one line and without comments.
func quote(source string, line int) string {
	const mostLines = 4
	lines := strings.Split(source, "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	var words []string
	for _, text := range lines[line-1 : min(len(lines), line-1+mostLines)] {
		if before, _, _ := strings.Cut(text, " //"); strings.Count(before, `"`)%2 == 0 {
			text = before
		}
		words = append(words, strings.Fields(text)...)
		if so := strings.Join(words, " "); !isUnfinished(so) {
			return so
		}
	}
	return strings.Join(words, " ") + " ..."
}

func isUnfinished(code string) bool {
	if strings.HasSuffix(code, "{") {
		return false
	}
	return strings.Count(code, "(") > strings.Count(code, ")") || strings.HasSuffix(code, "&&") || strings.HasSuffix(code, "||")
}
