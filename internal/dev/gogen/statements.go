package gogen

import (
	"fmt"
	"regexp"
	"strings"
)

const maxNesting = 3

func (g *generator) statement() string {
	switch n := g.random.IntN(20); {
	case n < 2:
		return g.define(pick(g, g.types))
	case n < 3 && g.nesting < maxNesting:
		return g.procedure()
	case n < 6 && len(g.procedures) > 0:
		p := pick(g, g.procedures)
		return g.fill("{\nresult := "+p.name+"($T.value)\n$U.place = result\nt.log($U.show(result))\n}\n", 2,
			map[string]*typ{"T": p.param, "U": p.result})
	case n < 7 && len(g.loops) > 0:
		return fmt.Sprintf("if %s {\n%s %s\n}\n", g.value(boolType, 1), g.oneOf("break", "continue"), g.oneOf("", pick(g, g.loops)))
	case n < 8 && g.mayReturn:
		return fmt.Sprintf("if %s {\nreturn\n}\n", g.value(boolType, 1))
	case n < 10 && g.guarded:
		return g.form(faults)
	case n < 9:
		return "t.try(func() " + strings.TrimSpace(g.form(faults)) + ")\n"
	case n < 13 && g.nesting < maxNesting:
		return g.form(compounds)
	case n < 15:
		return g.form(libraryCalls)
	case n < 16:
		return g.form(idioms)
	}
	return g.form(assignments)
}

func (g *generator) form(forms []string) string {
	return "{\n" + g.fill(pick(g, forms), 2, nil) + "\n}\n"
}

func (g *generator) define(t *typ) string {
	v := variable{g.fresh("v"), t}
	code := fmt.Sprintf("%s := %s\n_ = %[1]s\n", v.name, g.value(t, 2))
	g.variables = append(g.variables, v)
	return code
}

func logged(v variable) string {
	return fmt.Sprintf("t.log(%q + %s(%s))\n", v.name+" ", v.typ.show, v.name)
}

// block returns a few statements, which also see the fresh variables.
func (g *generator) block(fresh []variable) string {
	outer := g.scope
	defer func() { g.scope = outer }()
	g.nesting++
	g.variables = append(g.variables, fresh...)
	var code strings.Builder
	for range 1 + g.random.IntN(3) {
		code.WriteString(g.statement())
	}
	for _, v := range g.variables[len(outer.variables):] {
		code.WriteString(logged(v))
	}
	return code.String()
}

// body is block at the start of a function.
func (g *generator) body(fresh []variable, guarded bool) string {
	outer := g.scope
	defer func() { g.scope = outer }()
	g.loops, g.mayReturn, g.guarded = nil, true, guarded
	return "if t.spent() {\nreturn\n}\n" + g.block(fresh)
}

func (g *generator) procedure() string {
	p := procedure{g.fresh("do"), pick(g, g.types), pick(g, g.types)}
	param, result := variable{g.fresh("p"), p.param}, variable{g.fresh("r"), p.result}
	rescue := ""
	if g.oneIn(2) {
		rescue = fmt.Sprintf("defer func() {\nif t.caught(recover()) {\n%s = %s\n}\n}()\n", result.name, g.value(p.result, 1))
	}
	code := fmt.Sprintf("%s := func(%s %s) (%s %s) {\n%s%sreturn %s\n}\n_ = %[1]s\n", p.name, param.name, p.param, result.name, p.result,
		rescue, g.body([]variable{param, result}, rescue != ""), g.oneOf("", g.value(p.result, 2)))
	g.procedures = append(g.procedures, p)
	return code
}

var hole = regexp.MustCompile(`\$(\w+)(?:\.(value|place|show|new))?`)

// fill completes a form; forms.go lists the holes.
func (g *generator) fill(form string, depth int, bound map[string]*typ) string {
	if bound == nil {
		bound = map[string]*typ{}
	}
	label := g.fresh("L")
	var fresh []variable
	declared := func() (taken []variable) {
		taken, fresh = fresh, nil
		return taken
	}
	return hole.ReplaceAllStringFunc(form, func(match string) string {
		parts := hole.FindStringSubmatch(match)
		switch parts[1] {
		case "label":
			return label
		case "small":
			return fmt.Sprintf("id(%d)", g.random.IntN(6)-1)
		case "op":
			return g.oneOf("+", "-", "*", "&", "|", "^", "&^")
		case "verb":
			return "%" + g.oneOf("", "", "", "+", "-", "0", " ") + g.oneOf("", "", "6", ".2", "5.1") +
				g.oneOf("v", "v", "v", "d", "s", "q", "x", "X", "t", "c", "T", "b", "o", "U", "z")
		case "block":
			return g.block(declared())
		case "loop":
			g.loops = append(g.loops, label)
			defer func() { g.loops = g.loops[:len(g.loops)-1] }()
			return "if t.spent() {\nbreak " + label + "\n}\n" + g.block(declared())
		case "body":
			return g.body(declared(), g.guarded)
		case "guarded":
			return g.body(declared(), true)
		}
		t := g.bind(parts[1], bound)
		switch parts[2] {
		case "value":
			return g.value(t, depth)
		case "place":
			return g.place(t, depth-1)
		case "show":
			return t.show
		case "new":
			fresh = append(fresh, variable{g.fresh("v"), t})
			return fresh[len(fresh)-1].name
		}
		return t.name
	})
}

var (
	fixedTypes = map[string]*typ{"int": intType, "bool": boolType, "string": stringType, "any": anyType, "scorer": scorerType}
	typeHoles  = map[string]func(*typ) bool{
		"T": func(*typ) bool { return true }, "U": func(*typ) bool { return true },
		"N": is(integer), "I": is(integer), "A": is(array), "S": is(slice), "M": is(mapping), "P": is(pointer),
		"R": is(structure), "F": is(function),
		"C": (*typ).comparable, "O": (*typ).ordered, "V": (*typ).flat, "W": (*typ).printable,
	}
)

// bind returns the type that name stands for throughout one form.
func (g *generator) bind(name string, bound map[string]*typ) *typ {
	if t := fixedTypes[name]; t != nil {
		return t
	}
	if whole, ok := strings.CutSuffix(name, "elem"); ok {
		return g.bind(whole, bound).elem
	}
	if whole, ok := strings.CutSuffix(name, "key"); ok {
		return g.bind(whole, bound).key
	}
	if bound[name] == nil {
		bound[name] = g.typeWhere(typeHoles[name])
	}
	return bound[name]
}
