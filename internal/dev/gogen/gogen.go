// Package gogen writes seeded sequential Go programs over the whole model
// language, to compare mc's interpreter with the Go compiler.
//
// A program depends on nothing that Go leaves open. Expressions neither write nor
// panic, so their order does not matter; a statement has at most one operation
// that does either. A slice that has grown is cut to the capacity it needs, and
// maps are ranged only where any order gives the same result.
package gogen

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

//go:embed testdata/prelude.go
var prelude string

// Source returns a file of package prog with one program for each seed. It exports
//
//	func Prepare(i int) func() string
//
// which creates the variables of the i'th program and returns the rest of it.
// That returns a line for each value that the program looks at.
func Source(seeds ...uint64) string {
	var text, cases strings.Builder
	text.WriteString(prelude)
	for i, seed := range seeds {
		g := &generator{random: rand.New(rand.NewPCG(seed, 0)), suffix: fmt.Sprint("_", seed)}
		text.WriteString(g.program())
		fmt.Fprintf(&cases, "case %d:\nreturn traced(program_%d())\n", i, seed)
	}
	fmt.Fprintf(&text, "\nfunc Prepare(i int) func() string {\nswitch i {\n%s}\nreturn nil\n}\n", &cases)
	return text.String()
}

type variable struct {
	name string
	typ  *typ
}

// A procedure is a function that may write, so only a statement calls it.
type procedure struct {
	name          string
	param, result *typ
}

// A scope is what the code being written may refer to. It is saved and restored
// by copying.
type scope struct {
	variables  []variable
	procedures []procedure
	loops      []string // their labels
	nesting    int
	// mayReturn is true in a function whose results, if any, are named.
	mayReturn bool
	// guarded is true where a panic will be recovered.
	guarded bool
	// leaf is true where to call a function value or a method might recurse.
	leaf bool
}

type generator struct {
	scope
	random *rand.Rand
	suffix string // keeps the programs of one file apart
	names  int
	types  []*typ
	// declarations collects what stands at package level.
	declarations strings.Builder
}

func (g *generator) program() string {
	g.makeTypes()
	for range 2 {
		t := pick(g, g.types)
		name := g.fresh("global") + g.suffix
		g.declare("var %s %s = %s", name, t, g.value(t, 1))
		g.variables = append(g.variables, variable{name, t})
	}
	var setUp, body strings.Builder
	for _, t := range g.types {
		setUp.WriteString(g.define(t))
	}
	for range 14 {
		body.WriteString(g.statement())
	}
	for _, v := range g.variables {
		body.WriteString(logged(v))
	}
	g.declare("func program%s() func(*trace) {\n%sreturn func(t *trace) {\n%s}\n}", g.suffix, &setUp, &body)
	return g.declarations.String()
}

func (g *generator) declare(format string, args ...any) {
	fmt.Fprintf(&g.declarations, "\n"+format+"\n", args...)
}

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

func pick[T any](g *generator, from []T) T { return from[g.random.IntN(len(from))] }

func (g *generator) oneOf(words ...string) string { return pick(g, words) }

// list joins up to most items with commas.
func (g *generator) list(most int, item func() string) string {
	items := make([]string, g.random.IntN(most+1))
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, ", ")
}
