package emit

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// scope hands out Go identifiers that are as near to the C's as Go allows.
type scope struct {
	outer *scope
	taken map[string]bool
}

func newScope(outer *scope) *scope { return &scope{outer: outer, taken: map[string]bool{}} }

func (s *scope) has(name string) bool { return s != nil && (s.taken[name] || s.outer.has(name)) }

// claim returns a name that is free, and that avoid does not hold.
func (s *scope) claim(name string, avoid map[string]bool) string {
	name = identifier(name)
	if types.Universe.Lookup(name) != nil {
		name += "_"
	}
	free := name
	for i := 2; s.has(free) || avoid[free]; i++ {
		free = name + "_" + strconv.Itoa(i)
	}
	s.taken[free] = true
	return free
}

// identifier makes a C name a Go one. Those that begin with an underscore are not shown in traces.
func identifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	switch {
	case name == "" || name == "_":
		return "_unnamed"
	case token.IsKeyword(name):
		return name + "_"
	}
	return name
}
