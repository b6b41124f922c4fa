package mutate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Select keeps the mutants that one of places names: by kind, function, file or
// file:line. With no places it keeps them all.
func Select(mutants []*Mutant, places []string) ([]*Mutant, error) {
	if len(places) == 0 {
		return mutants, nil
	}
	for _, place := range places {
		if !slices.ContainsFunc(mutants, func(m *Mutant) bool { return m.isAt(place) }) {
			return nil, fmt.Errorf("no mutant is at %q; name a file, file:line or function that a process runs, or one of %s", place, kindNames())
		}
	}
	return slices.DeleteFunc(slices.Clone(mutants), func(m *Mutant) bool { return !slices.ContainsFunc(places, m.isAt) }), nil
}

func kindNames() string {
	var names []string
	for _, kind := range Kinds() {
		names = append(names, string(kind))
	}
	return strings.Join(names, ", ")
}

func (m *Mutant) isAt(place string) bool {
	file, tail := "/"+filepath.ToSlash(m.Path), "/"+filepath.ToSlash(filepath.Clean(place))
	return place == string(m.Kind) || strings.HasSuffix("."+m.Function, "."+place) ||
		strings.HasSuffix(file, tail) || strings.HasSuffix(fmt.Sprintf("%s:%d", file, m.Position.Line), tail)
}
