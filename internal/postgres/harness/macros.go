package harness

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/mc/mc/internal/c"
)

// macros replaces the tree's macros that a harness stands in for. What is a macro
// in one version may be a function in the next, so a stand-in goes by name alone.
type macros struct {
	harness *c.Harness
	// standIns has the names that the harness's C stands in for, and is true where it does so with a macro.
	standIns map[string]bool

	mutex    sync.Mutex
	replaced map[string]bool
}

var standIn = regexp.MustCompile(`(#\s*define\s+)?\b` + c.StandInPrefix + `(\w+)`)

func newMacros(h *c.Harness) *macros {
	return &macros{harness: h, standIns: map[string]bool{}, replaced: map[string]bool{}}
}

// learn finds the stand-ins in a file of the harness.
func (m *macros) learn(text []byte) {
	for _, match := range standIn.FindAllSubmatch(text, -1) {
		m.standIns[string(match[2])] = m.standIns[string(match[2])] || match[1] != nil
	}
}

var definition = regexp.MustCompile(`^[ \t]*#[ \t]*define[ \t]+(\w+)`)

// replaceIn keeps every line's number. A macro becomes the harness's macro, or
// is dropped, which leaves its uses as calls of a function.
func (m *macros) replaceIn(text []byte) []byte {
	var out []byte
	dropping := false
	for line := range bytes.Lines(text) {
		if !dropping && bytes.Contains(line, []byte("define")) {
			if match := definition.FindSubmatch(line); match != nil && m.takes(string(match[1])) {
				dropping = true
				if m.standIns[string(match[1])] {
					out = append(out, "#define "+string(match[1])+" "+c.StandInPrefix+string(match[1])...)
				}
			}
		}
		if !dropping {
			out = append(out, line...)
			continue
		}
		// A comment that begins on the macro's last line may go on.
		if opened := bytes.LastIndex(line, []byte("/*")); opened > bytes.LastIndex(line, []byte("*/")) && !bytes.HasSuffix(line, []byte("\\\n")) {
			out = append(out, " /*"...)
		}
		out, dropping = append(out, '\n'), bytes.HasSuffix(line, []byte("\\\n"))
	}
	return out
}

func (m *macros) takes(name string) bool {
	if _, ok := m.standIns[name]; !ok && !m.harness.Takes(name) {
		return false
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.replaced[name] = true
	return true
}

func (m *macros) overridden() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Sorted(maps.Keys(m.replaced))
}
