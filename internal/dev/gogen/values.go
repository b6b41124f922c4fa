package gogen

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// value returns an expression of exactly type t. It is never a constant, which
// could overflow when the program is compiled.
func (g *generator) value(t *typ, depth int) string {
	if depth <= 0 || g.oneIn(4) {
		if found := g.path(t, depth, false); found != "" && !g.oneIn(5) {
			return found
		}
		return g.literal(t, depth-1)
	}
	depth--
	if f := g.types[g.random.IntN(len(g.types))]; f.kind == function && f.elem == t && !g.leaf {
		return fmt.Sprintf("call(%s, %s)", g.value(f, depth), g.value(intType, depth))
	}
	switch t.kind {
	case integer:
		return g.arithmetic(t, depth)
	case boolean:
		return g.condition(depth)
	case text:
		return g.fill(pick(g, stringForms), depth, nil)
	case slice:
		if g.oneIn(2) {
			return fmt.Sprintf("window(%s, %s, %s)", g.value(t, depth), g.value(intType, 0), g.value(intType, 0))
		}
	case pointer:
		if g.oneIn(2) {
			return "(&" + g.place(t.elem, depth) + ")"
		}
	}
	return g.literal(t, depth)
}

// operand is value, or now and then a constant.
func (g *generator) operand(t *typ, depth int) string {
	if t.kind == integer && g.oneIn(3) {
		return g.number(t)
	}
	return g.value(t, depth)
}

func (g *generator) arithmetic(t *typ, depth int) string {
	if t == intType && g.oneIn(3) {
		form := pick(g, intForms)
		if !g.leaf || !strings.Contains(form, "core(") {
			return g.fill(form, depth, nil)
		}
	}
	x := g.value(t, depth)
	switch g.random.IntN(9) {
	case 0:
		return fmt.Sprintf("(%s%s)", g.oneOf("-", "^", "+"), x)
	case 1:
		return fmt.Sprintf("(%s %s (%s | 1))", x, g.oneOf("/", "%"), g.operand(t, depth))
	case 2:
		count := g.value(g.typeWhere(is(integer)), depth)
		return fmt.Sprintf("(%s %s (%s & %s))", x, g.oneOf("<<", ">>"), count, g.oneOf("7", "63", "127"))
	case 3:
		return fmt.Sprintf("(%s %s %s)", x, g.oneOf("<<", ">>"), g.oneOf("1", "7", "31", "64", "uint64("+g.value(t, 0)+")"))
	case 4:
		return fmt.Sprintf("%s(%s)", t, g.value(g.typeWhere(is(integer)), depth))
	case 5:
		return fmt.Sprintf("%s(%s, %s)", g.oneOf("min", "max", "sum", "cmp.Or"), x, g.operand(t, depth))
	}
	return fmt.Sprintf("(%s %s %s)", x, g.oneOf("+", "-", "*", "&", "|", "^", "&^"), g.operand(t, depth))
}

func (g *generator) condition(depth int) string {
	switch g.random.IntN(6) {
	case 0:
		return fmt.Sprintf("(%s %s %s%s)", g.value(boolType, depth), g.oneOf("&&", "||"), g.oneOf("", "!"), g.value(boolType, depth))
	case 1:
		return fmt.Sprintf("(%s %s nil)", g.value(g.typeWhere((*typ).nillable), depth), g.oneOf("==", "!="))
	case 2:
		t := g.typeWhere((*typ).comparable)
		return fmt.Sprintf("(%s %s %s)", g.value(t, depth), g.oneOf("==", "!="), g.value(t, 0))
	case 3:
		return g.fill(pick(g, boolForms), depth, nil)
	}
	t := g.typeWhere((*typ).ordered)
	return fmt.Sprintf("(%s %s %s)", g.value(t, depth), g.oneOf("<", "<=", ">", ">="), g.operand(t, depth))
}

// number returns a constant of type t: a small one, one at an edge, or any.
func (g *generator) number(t *typ) string {
	n := big.NewInt(int64(g.random.IntN(7) - 2))
	switch g.random.IntN(4) {
	case 0:
		n.Add(n, new(big.Int).Lsh(big.NewInt(1), uint(pick(g, []int{7, 8, 31, 32, t.bits - 1}))))
	case 1:
		n.SetUint64(g.random.Uint64())
	}
	span := new(big.Int).Lsh(big.NewInt(1), uint(t.bits))
	n.Mod(n, span)
	if t.signed && n.Bit(t.bits-1) == 1 {
		n.Sub(n, span)
	}
	return fmt.Sprintf("%s(%s)", t, n)
}

var words = []string{"", "a", "b", "ab", "a,b,,c", " lsn 7\t", "-12", "300", "naïve", "世界", "\xffz", "a\x00"}

// literal builds a value of type t from its parts.
func (g *generator) literal(t *typ, depth int) string {
	if t.nillable() && (g.oneIn(8) || depth < -2) {
		return fmt.Sprintf("id[%s](nil)", t)
	}
	elem := func() string { return g.operand(t.elem, depth-1) }
	switch t.kind {
	case integer:
		return "id(" + g.number(t) + ")"
	case boolean:
		return "id(" + g.oneOf("true", "false") + ")"
	case text:
		return "id(" + strconv.Quote(pick(g, words)) + ")"
	case array:
		if g.oneIn(4) {
			return fmt.Sprintf("(%s{%d: %s})", t, g.random.IntN(t.length), elem())
		}
		return fmt.Sprintf("(%s{%s})", t, g.list(t.length, elem))
	case slice:
		if g.oneIn(4) {
			return fmt.Sprintf("make(%s, %d, %d)", t, g.random.IntN(3), 2+g.random.IntN(3))
		}
		return fmt.Sprintf("(%s{%s})", t, g.list(4, elem))
	case mapping:
		// Go does not say which of two equal keys in a literal wins.
		made := fmt.Sprintf("(%s{%s})", t, g.list(1, func() string { return g.value(t.key, depth-1) + ": " + elem() }))
		for range g.random.IntN(3) {
			made = fmt.Sprintf("with(%s, %s, %s)", made, g.value(t.key, depth-1), elem())
		}
		return made
	case pointer:
		return "new(" + g.oneOf(t.elem.name, g.value(t.elem, depth-1)) + ")"
	case structure:
		var fields []string
		for _, f := range t.fields {
			if !g.oneIn(4) {
				fields = append(fields, f.name+": "+g.operand(f.typ, depth-1))
			}
		}
		return fmt.Sprintf("(%s{%s})", t, strings.Join(fields, ", "))
	case function:
		outer := g.scope
		defer func() { g.scope = outer }()
		n := g.fresh("n")
		g.variables, g.leaf = append(g.variables, variable{n, intType}), true
		return fmt.Sprintf("id[%s](func(%s int) %s { return %s })", t, n, t.elem, g.value(t.elem, depth))
	case scorer:
		dynamic := g.typeWhere(func(t *typ) bool { return t.scores })
		return "scorer(" + g.oneOf(g.value(dynamic, depth-1), "&"+g.place(dynamic, depth-1)) + ")"
	}
	return "any(" + g.operand(g.typeWhere((*typ).flat), depth-1) + ")"
}

// place returns something of type t that can be assigned to and pointed at.
func (g *generator) place(t *typ, depth int) string {
	if found := g.path(t, depth, true); found != "" {
		return found
	}
	return "(*new(" + t.name + "))"
}

// path returns a variable of type t, or a part of one, or "" if there is none.
func (g *generator) path(t *typ, depth int, addressable bool) string {
	var found []func() string
	var walk func(at *typ, spell func() string)
	walk = func(at *typ, spell func() string) {
		if at == t {
			found = append(found, spell)
		}
		into := func(part *typ, format string, index *typ) {
			if index == nil {
				walk(part, func() string { return fmt.Sprintf(format, spell()) })
			} else if depth >= 0 {
				walk(part, func() string { return fmt.Sprintf(format, spell(), g.value(index, depth-1)) })
			}
		}
		switch at.kind {
		case array:
			into(at.elem, fmt.Sprintf("%%s[uint(%%s)%%%%%d]", at.length), intType)
		case slice:
			into(at.elem, "(*at(%s, %s))", intType)
		case pointer:
			into(at.elem, "(*sure(%s))", nil)
		case mapping:
			if !addressable {
				into(at.elem, "%s[%s]", at.key)
			}
		case structure:
			for _, f := range at.fields {
				into(f.typ, "%s."+f.name, nil)
			}
		}
	}
	for _, v := range g.variables {
		walk(v.typ, func() string { return v.name })
	}
	if found == nil {
		return ""
	}
	return pick(g, found)()
}
