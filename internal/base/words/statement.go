package words

import "strings"

// Statement returns the statement of Go or C that begins on a line, counted from 1, as
// one line. Only the head of a compound statement is given.
func Statement(lines []string, line int) string {
	const mostLines = 4
	if line < 1 || line > len(lines) {
		return ""
	}
	var code string
	for _, text := range lines[line-1 : min(len(lines), line-1+mostLines)] {
		bare := text
		if before, _, _ := strings.Cut(text, " //"); strings.Count(before, `"`)%2 == 0 {
			bare = before
		}
		if whole := joinWords(code, bare); !isUnfinished(whole) {
			return joinWords(code, text)
		}
		code = joinWords(code, bare)
	}
	return code + " ..."
}

func joinWords(a, b string) string { return strings.Join(strings.Fields(a+" "+b), " ") }

func isUnfinished(code string) bool {
	if strings.HasSuffix(code, "{") {
		return false
	}
	return strings.Count(code, "(") > strings.Count(code, ")") || strings.HasSuffix(code, "&&") || strings.HasSuffix(code, "||")
}
