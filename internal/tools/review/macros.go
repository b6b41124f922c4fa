package review

import (
	"slices"

	"github.com/mc/mc/internal/postgres/csource"
)

// findMacros leaves out those that a harness replaces, which count by their own names.
func (u *uses) findMacros(file *csource.File) {
	for _, part := range file.Parts {
		if part.Kind == csource.Macro && mayBeLinked(file.Name) && !u.replaces(part.Declares[0]) {
			u.macros[part.Declares[0]] = append(u.macros[part.Declares[0]], part)
		}
	}
}

// macrosIn returns the definitions of the macros that some code uses, directly or not.
func (u *uses) macrosIn(code csource.Code) (found []*csource.Part) {
	for _, name := range code.Names() {
		found = append(found, u.macros[name]...)
	}
	for i := 0; i < len(found); i++ {
		for _, name := range found[i].Names() {
			for _, part := range u.macros[name] {
				if !slices.Contains(found, part) {
					found = append(found, part)
				}
			}
		}
	}
	return found
}

// calls returns what some code calls, itself or through its macros.
func (u *uses) calls(code csource.Code) []string {
	names := code.Calls()
	for _, macro := range u.macrosIn(code) {
		names = append(names, macro.Calls()...)
	}
	return names
}

func (u *uses) barriers(code csource.Code) []string {
	return slices.DeleteFunc(u.calls(code), func(name string) bool { return !barrier.MatchString(name) })
}
