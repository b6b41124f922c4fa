package traces

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// forPeople returns the trace with its places as a reader would name them. A file deep
// in a source tree goes by its last name, if that is enough to tell it from the others.
func (t *Trace) forPeople() *Trace {
	bases, short := map[string]int{}, map[string]string{}
	for file := range t.Sources {
		bases[path.Base(file)]++
	}
	var pairs []string
	for _, file := range slices.Backward(slices.Sorted(maps.Keys(t.Sources))) {
		if strings.Count(file, "/") > 1 && bases[path.Base(file)] == 1 {
			short[file], pairs = path.Base(file), append(pairs, file+":", path.Base(file)+":")
		}
	}
	if len(short) == 0 {
		return t
	}
	name := func(file string) string { return cmp.Or(short[file], file) }
	inText, lines := strings.NewReplacer(pairs...).Replace, t.sourceLines()
	c := *t
	c.Summary, c.Witness, c.Sources = inText(t.Summary), inText(t.Witness), map[string]string{}
	for file, text := range t.Sources {
		c.Sources[name(file)] = text
	}
	stack := func(frames []Frame) []Frame { return edited(frames, func(f *Frame) { f.File = name(f.File) }) }
	c.Points = edited(t.Points, func(p *Point) { p.Text = inText(p.Text) })
	c.Steps = edited(t.Steps, func(s *Step) { s.File, s.Stack = name(s.File), stack(s.Stack) })
	c.Final = edited(t.Final, func(s *Standing) {
		// Translated code calls a stand-in, whose name is not the one on the line.
		if isTranslated(s.File) && !strings.Contains(lines.code(s.File, s.Line), s.Call+"(") {
			s.Call = ""
		}
		s.File, s.Stack = name(s.File), stack(s.Stack)
	})
	if t.Condition != nil {
		c.Condition = &Condition{edited(t.Condition.Lines, func(l *Line) { l.File = name(l.File) }), t.Condition.Values}
	}
	return &c
}

func isTranslated(file string) bool { return file != "" && !strings.HasSuffix(file, ".go") }

// edited returns a copy of a list, with each item edited.
func edited[T any](list []T, edit func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		edit(&list[i])
	}
	return list
}

// roles says which function of translated code each of several namesakes mostly runs,
// since the processes of a pool are told apart only by number.
func (t *Trace) roles() string {
	// A few steps in a function show only a call, not a role.
	const leastSteps, leastShare = 20, 4
	var roles []string
	for _, process := range t.Processes {
		var functions []string
		steps, counts := 0, map[string]int{}
		for _, s := range t.Steps {
			outermost := slices.IndexFunc(s.Stack, func(f Frame) bool { return isTranslated(f.File) })
			if s.Process != process || outermost < 0 {
				continue
			}
			function := s.Stack[outermost].Function
			if counts[function] == 0 {
				functions = append(functions, function)
			}
			steps++
			counts[function]++
		}
		functions = keep(functions, func(function string) bool { return counts[function] >= max(leastSteps, steps/leastShare) })
		if len(functions) > 0 && strings.HasSuffix(process, "]") {
			roles = append(roles, process+" runs "+strings.Join(functions, ", then "))
		}
	}
	return strings.Join(roles, "; ")
}
