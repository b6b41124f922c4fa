// Package cgen writes seeded C programs whose every result C defines, given that
// signed arithmetic wraps, so that a compiler and mc's translator can be compared.
//
// A program calls out(long) with each value that it wants compared. To keep
// clear of unsequenced effects, an expression has them only under an operator that
// orders them, and at most one operand of any other operator has any.
package cgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var integerTypes = []string{
	"char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long",
	"long long", "unsigned long long", "_Bool", "@colour", "@sign", "uintptr_t",
}

// length is that of every array.
const length = 4

type generator struct {
	random *rand.Rand
	out    strings.Builder
	// places holds the integer variables that are in scope.
	places    []string
	functions int
	names     int
	// fields has the types of the struct's members a, b and list.
	fields   [3]string
	inLoop   bool
	inSwitch bool
}

// Program returns C whose names at file scope all begin with prefix. Its entry is
// prefix+"main". It needs stdint.h, stddef.h, stdlib.h, stdio.h and string.h, a
// declaration of out, and a definition of MC_SHARED.
func Program(seed uint64, prefix string) string {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0))}
	g.declarations()
	for range 1 + g.random.IntN(3) {
		g.function()
	}
	g.printf("void @main(void) {")
	g.locals()
	g.statements(6+g.random.IntN(8), 3)
	for _, place := range g.places {
		g.printf("out(%s);", place)
	}
	g.printf("for (int i = 0; i < %d; i++) { out(@array[i]); out(@records[i].a); out(@records[i].b); out(@records[i].list[i]); out(@grid[i][%[1]d - 1 - i]); }", length)
	g.printf("}")
	return strings.ReplaceAll(g.out.String(), "@", prefix)
}

func (g *generator) printf(format string, args ...any) { fmt.Fprintf(&g.out, format+"\n", args...) }

func (g *generator) pick(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *generator) integerType() string { return g.pick(integerTypes...) }

func (g *generator) name(stem string) string {
	g.names++
	return fmt.Sprint(stem, g.names)
}

func (g *generator) declarations() {
	g.printf("typedef enum { @RED, @GREEN = 5, @BLUE } @colour;")
	g.printf("typedef enum { @MINUS = -3, @PLUS = 70000 } @sign;")
	for i := range g.fields {
		g.fields[i] = g.integerType()
	}
	g.printf("typedef struct @record { %s a; %s b; %s list[%d]; struct { int x; short y; } inner; struct @record *next; } @record;",
		g.fields[0], g.fields[1], g.fields[2], length)
	g.printf("typedef union { int i; long l; @record *r; } @cell;")
	g.printf("typedef struct { int count; short items[]; } @bag;")
	g.printf("typedef %s @element;", g.integerType())
	g.printf("static %s @element @array[%d] = { %s, [2] = %s };", g.pick("", "MC_SHARED"), length, g.constant(), g.constant())
	g.printf("static %s @grid[%d][%[2]d] = { { %s }, %s, %s };", g.integerType(), length, g.constant(), g.constant(), g.constant())
	g.printf("static %s @record @records[%d] = { { %s, %s, { %s } }, [2] = { .inner.y = %s, .b = %s, .next = @records + 1 } };",
		g.pick("", "MC_SHARED"), length, g.constant(), g.constant(), g.constant(), g.constant(), g.constant())
	for range 3 {
		name := g.name("@global")
		g.printf("%s %s %s = %s;", g.pick("", "static", "MC_SHARED"), g.integerType(), name, g.constant())
		g.places = append(g.places, name)
	}
	g.printf("static @record @changed(@record r, int by) { r.a += by; r.list[1] = by; r.inner.x = ~by; return r; }")
	g.printf("static long @twice(long x) { return 2 * x; } static long @negated(long x) { return -x; }")
	g.printf("static long (*const @table[])(long) = { @twice, &@negated };")
	g.printf("static long @sum(const @element *p, int n) { return n == 0 ? 0 : *p + @sum(p + 1, n - 1); }")
	g.printf("static void @bump(@element *p) { *p += 3; }")
}

func (g *generator) function() {
	outer := g.places
	g.printf("static %s @f%d(%s first, %s second) {", g.integerType(), g.functions, g.integerType(), g.integerType())
	g.printf("static %s calls = %s; calls += 1;", g.integerType(), g.constant())
	g.places = append(g.places[:len(outer):len(outer)], "first", "second", "calls")
	g.locals()
	g.statements(2+g.random.IntN(3), 2)
	g.printf("if (%s) return %s;", g.value(2), g.value(2))
	g.printf("return %s; }", g.effect(2))
	g.places = outer
	g.functions++
}

func (g *generator) locals() {
	g.printf("@record local = { %s, .list = { [1] = %s } }, *p = %s;", g.constant(), g.constant(), g.pick("&local", "@records", "&@records[2]"))
	for range 1 + g.random.IntN(3) {
		g.declare()
	}
}

// declare sometimes takes a name that Go reserves.
func (g *generator) declare() {
	name := g.name("v")
	if reserved := g.pick("type", "len", "func", "nil", "int32", "range", "new", "cmem"); g.random.IntN(4) == 0 && !strings.Contains(g.out.String(), " "+reserved+" ") {
		name = reserved
	}
	g.printf("%s %s = %s;", g.integerType(), name, g.effect(2))
	g.places = append(g.places[:len(g.places):len(g.places)], name)
}
