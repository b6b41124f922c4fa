package interp

import (
	"fmt"
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// guard is a call of model.Guard.
type guard struct {
	data, allowed code.Value
	of            *code.Type
	lock          string
}

// unguarded is what an access that a guard forbids panics with. The model cannot recover it.
type unguarded string

func (m *Machine) declareGuard(boxed code.Value, lock string, allowed code.Value) {
	data := m.unbox(boxed)[0]
	if data.IsZero() || allowed.IsZero() {
		m.refuse("Guard needs data and a function for %s, not nil", lock)
	}
	m.sys.guards = append(m.sys.guards, guard{data: data, allowed: allowed, of: m.typeOf(boxed).Elem, lock: lock})
}

func (s *System) markGuarded() {
	if len(s.guards) > 0 {
		s.guardsOf = make([][]*guard, len(s.cells))
	}
	for i := range s.guards {
		g := &s.guards[i]
		s.markGuardedValue(g, g.data.Offset(), g.of)
	}
}

func (s *System) markGuardedValue(g *guard, cell int, t *code.Type) {
	switch {
	case t.Class == code.Struct:
		for _, field := range t.Fields {
			s.markGuardedValue(g, cell+field.Offset, field.Type)
		}
	case t.Class == code.Array:
		for i := range t.Len {
			s.markGuardedValue(g, cell+i*t.Elem.Size, t.Elem)
		}
	case !slices.Contains(s.guardsOf[cell], g):
		s.guardsOf[cell] = append(s.guardsOf[cell], g)
		s.markGuardedContents(g, s.cells[cell], t)
	}
}

func (s *System) markGuardedContents(g *guard, v code.Value, t *code.Type) {
	switch {
	case v.Kind != code.Static:
	case t.Class == code.Map:
		s.guardsOf[v.Offset()] = append(s.guardsOf[v.Offset()], g)
	case t.Class == code.Slice:
		for at := 0; at < v.Extent(); at += t.Elem.Size {
			s.markGuardedValue(g, v.Offset()+at, t.Elem)
		}
	}
}

// checkGuards asks the guards of some cells whether the running process may touch them.
func (m *Machine) checkGuards(from, size int, write bool) {
	if m.sys.guardsOf == nil || len(m.frames) == 0 || m.self < 0 || m.quiet > 0 {
		return
	}
	var asked *guard
	for i, guards := range m.sys.guardsOf[from : from+size] {
		for _, g := range guards {
			if g != asked && !m.allows(g, write) {
				verb := "reads"
				if write {
					verb = "writes"
				}
				panic(unguarded(fmt.Sprintf("it %s %s without holding %s in the right mode", verb, m.sys.CellName(from+i), g.lock)))
			}
			asked = g
		}
	}
}

func (m *Machine) allows(g *guard, write bool) bool {
	m.guarding = true
	results, escaped := m.callQuietly(g.allowed, code.Bool(write))
	m.guarding = false
	if !escaped.IsZero() {
		m.refuse("the guard for %s panics: %s", g.lock, m.describePanic(escaped))
	}
	return results[0].N != 0
}
