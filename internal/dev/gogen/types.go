package gogen

import (
	"fmt"
	"slices"
	"strings"
)

type kind int

const (
	integer kind = iota
	boolean
	text
	array
	slice
	mapping
	pointer
	structure
	function // func(int) elem, which neither writes nor panics
	scorer   // the prelude's interface
	anything
)

type typ struct {
	kind      kind
	name      string
	show      string // a function that spells a value out
	bits      int
	signed    bool
	length    int
	key, elem *typ
	fields    []variable
	scores    bool // it implements scorer
}

func (t *typ) String() string { return t.name }

// all reports whether t and every type within it is of one of the kinds.
func (t *typ) all(kinds ...kind) bool {
	return slices.Contains(kinds, t.kind) &&
		(t.key == nil || t.key.all(kinds...)) &&
		(t.elem == nil || t.kind == pointer || t.elem.all(kinds...)) &&
		!slices.ContainsFunc(t.fields, func(f variable) bool { return !f.typ.all(kinds...) })
}

func (t *typ) flat() bool { return t.all(integer, boolean, text, array, structure) }

// comparable relies on an any holding only flat values.
func (t *typ) comparable() bool {
	return t.all(integer, boolean, text, array, structure, pointer, anything)
}

// printable is true if fmt prints no address for t.
func (t *typ) printable() bool {
	return t.all(integer, boolean, text, array, structure, slice, mapping)
}

func (t *typ) ordered() bool { return t.kind == integer || t.kind == text }

func (t *typ) nillable() bool {
	return slices.Contains([]kind{slice, mapping, pointer, function, scorer, anything}, t.kind)
}

func is(k kind) func(*typ) bool { return func(t *typ) bool { return t.kind == k } }

func integerType(name string, bits int) *typ {
	return &typ{kind: integer, name: name, show: "showInteger[" + name + "]", bits: bits, signed: name[0] == 'i'}
}

var (
	intType    = integerType("int", 64)
	boolType   = &typ{kind: boolean, name: "bool", show: "strconv.FormatBool"}
	stringType = &typ{kind: text, name: "string", show: "strconv.Quote"}
	anyType    = &typ{kind: anything, name: "any", show: "showAny"}
	scorerType = &typ{kind: scorer, name: "scorer", show: "showScorer"}
	sized      = []*typ{
		integerType("int8", 8), integerType("int16", 16), integerType("int32", 32), integerType("int64", 64),
		integerType("uint8", 8), integerType("uint16", 16), integerType("uint32", 32), integerType("uint64", 64),
		integerType("uint", 64), integerType("uintptr", 64),
	}
)

func (g *generator) typeWhere(fits func(*typ) bool) *typ {
	return pick(g, slices.DeleteFunc(slices.Clone(g.types), func(t *typ) bool { return !fits(t) }))
}

// makeTypes gives the program at least one type of each kind.
func (g *generator) makeTypes() {
	g.types = []*typ{intType, boolType, stringType, anyType, scorerType}
	for _, i := range g.random.Perm(len(sized))[:3] {
		g.types = append(g.types, sized[i])
	}
	g.types = append(g.types, g.namedInteger())
	kinds := []kind{array, slice, slice, mapping, pointer, pointer, structure, structure, function}
	g.random.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
	for _, k := range kinds {
		g.types = append(g.types, g.composite(k))
	}
}

func (g *generator) namedInteger() *typ {
	under := pick(g, sized)
	t := integerType(g.fresh("Number")+g.suffix, under.bits)
	t.signed, t.scores = under.signed, true
	g.declare("type %s %s", t, under)
	g.declare("func (x %s) Score(n int) int { return int(x) ^ n }", t)
	if g.oneIn(2) {
		g.declare(`func (x %s) String() string { return "#" + showInteger(x) }`, t)
	}
	return t
}

// part picks a type to build on, more often a late and therefore deep one.
func (g *generator) part() *typ {
	return g.types[max(g.random.IntN(len(g.types)), g.random.IntN(len(g.types)))]
}

func (g *generator) composite(k kind) *typ {
	if k == structure {
		return g.structure()
	}
	t := &typ{kind: k, elem: g.part(), show: g.fresh("show") + g.suffix}
	var shown string
	switch k {
	case array:
		t.length = 1 + g.random.IntN(3)
		t.name, shown = fmt.Sprintf("[%d]%s", t.length, t.elem), "showSlice(x[:], %s)"
	case slice:
		t.name, shown = "[]"+t.elem.name, "showSlice(x, %s)"
	case mapping:
		t.key = g.typeWhere((*typ).comparable)
		t.name, shown = fmt.Sprintf("map[%s]%s", t.key, t.elem), "showMap(x, "+t.key.show+", %s)"
	case pointer:
		t.name, shown = "*"+t.elem.name, "showPointer(x, %s)"
	default:
		t.name, shown = "func(int) "+t.elem.name, "%s(call(x, 1))"
	}
	if k != pointer && g.oneIn(3) {
		under := t.name
		t.name = g.fresh("Named") + g.suffix
		g.declare("type %s %s", t, under)
	}
	g.declare("func %s(x %s) string { return "+shown+" }", t.show, t, t.elem.show)
	return t
}

func (g *generator) structure() *typ {
	t := &typ{kind: structure, name: g.fresh("Struct") + g.suffix, show: g.fresh("show") + g.suffix, scores: true}
	var declared, shown []string
	embeds := false
	for range 1 + g.random.IntN(3) {
		f := variable{g.fresh(g.oneOf("f", "F")), g.part()}
		if f.typ.kind == structure && !embeds {
			f.name, embeds = f.typ.name, true
			declared = append(declared, f.name)
		} else {
			declared = append(declared, f.name+" "+f.typ.name)
		}
		t.fields = append(t.fields, f)
		shown = append(shown, fmt.Sprintf("%s(x.%s)", f.typ.show, f.name))
	}
	g.declare("type %s struct {\n%s\n}", t, strings.Join(declared, "\n"))
	g.declare(`func %s(x %s) string { return "{" + %s + "}" }`, t.show, t, strings.Join(shown, ` + " " + `))
	if embeds && g.oneIn(2) {
		return t // its methods are promoted
	}
	outer := g.scope
	g.scope = scope{variables: []variable{{"x", t}, {"n", intType}}, leaf: true}
	f := pick(g, t.fields)
	g.declare("func (x %s) Score(n int) int { return len(%s) + %s }", t, g.oneOf(`"x"`, `"xy"`), g.value(intType, 2))
	g.variables[0].name = "(*x)"
	g.declare("func (x *%s) Bump(n int) { x.%s = %s }", t, f.name, g.value(f.typ, 2))
	g.scope = outer
	return t
}
