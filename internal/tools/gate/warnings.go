package gate

import (
	"fmt"
	"slices"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/tools/subject"
)

// Warnings names each property of a user's own model that every check leaves out.
func (g *Gate) Warnings() []string {
	type property struct {
		model *subject.Subject
		name  string
	}
	settled := map[property]bool{}
	for _, c := range g.loaded {
		for _, p := range c.description.Properties {
			if c.builtIn() || c.Properties == nil || p.Name == assertions || slices.Contains(c.Properties, p.Name) {
				settled[property{c.model, p.Name}] = true
			}
		}
	}
	var warnings []string
	for _, c := range g.loaded {
		for _, p := range c.description.Properties {
			if key := (property{c.model, p.Name}); !settled[key] {
				settled[key] = true
				warnings = append(warnings, words.OneLine(fmt.Sprintf(
					"%s:%d: no check covers the property %q; add it to properties, or leave that list out to check them all",
					c.Path, c.table.lineOf("properties"), p.Name)))
			}
		}
	}
	return warnings
}
