package traces

import (
	"fmt"
	"strings"

	"github.com/mc/mc/internal/base/words"
)

// marks lists what is special about the way a step came about.
func (s Step) marks() []string {
	var marks []string
	if s.Timer {
		marks = append(marks, "timer fires")
	} else if s.Optional {
		marks = append(marks, "optional")
	}
	if s.WokenBy != nil {
		marks = append(marks, fmt.Sprintf("woken by step %d", *s.WokenBy+1))
	}
	if s.Swallows != nil {
		marks = append(marks, fmt.Sprintf("swallows the wakeup of step %d", *s.Swallows+1))
	}
	if len(s.Choices) > 0 && s.Note == "" {
		marks = append(marks, "chose "+strings.Trim(fmt.Sprint(s.Choices), "[]"))
	}
	return marks
}

// markText is the marks as they stand before a caption, or empty.
func (s Step) markText() string {
	if marks := s.marks(); len(marks) > 0 {
		return "[" + strings.Join(marks, ", ") + "]"
	}
	return ""
}

// sourceLines holds each source file, split into lines.
type sourceLines map[string][]string

func (t *Trace) sourceLines() sourceLines {
	files := make(sourceLines, len(t.Sources))
	for name, source := range t.Sources {
		source = strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n")
		files[name] = strings.Split(strings.TrimSuffix(source, "\n"), "\n")
	}
	return files
}

// caption is a step's note or, for lack of one, its code.
func (files sourceLines) caption(s Step) string {
	if s.Note != "" {
		return s.Note
	}
	// A deferred call runs at a closing brace, which alone says nothing.
	if code := files.code(s.File, s.Line); strings.Trim(code, "})( ") != "" {
		return code
	}
	if s.Call != "" {
		return s.Call + "()"
	}
	if s.Function != "" {
		return "in " + s.Function
	}
	return "takes a step"
}

// code is the statement on a line of a file and, if that opens a function literal as Atomic
// does, the statement that follows.
func (files sourceLines) code(file string, line int) string {
	lines := files[file]
	if line < 1 || line > len(lines) {
		return ""
	}
	tidy := func(code string) string { return strings.TrimSpace(strings.ReplaceAll(code, "\t", " ")) }
	code := words.Statement(lines, line)
	if strings.HasSuffix(code, "{") && strings.Contains(code, "func(") {
		for _, next := range lines[line:] {
			if next = tidy(next); next != "" && !strings.HasPrefix(next, "//") {
				return code + " " + next + " ..."
			}
		}
	}
	return code
}

// cFunction is the C function that a step is in or mirrors, or "".
func (s Step) cFunction() string {
	if !isTranslated(s.File) || s.Mirrors != "" {
		return s.Mirrors
	}
	name, _, _ := strings.Cut(s.Function, ".")
	return name
}

// place is a step's position and, if asked for, the name of its C function.
func (s Step) place(withFunction bool) string {
	where := position(s.File, s.Line)
	if name := s.cFunction(); withFunction && name != "" {
		where = strings.TrimSpace(where + " " + name[strings.IndexByte(name, ':')+1:])
	}
	return where
}
