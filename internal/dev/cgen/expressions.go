package cgen

import "fmt"

func (g *generator) constant() string {
	if g.random.IntN(2) == 0 {
		return fmt.Sprint(g.random.IntN(20) - 5)
	}
	return g.pick("127", "128", "255", "256", "-128", "32767", "65535", "0x7fffffff", "0x80000000", "2147483648", "4294967295u", "-1u", "-1L",
		"0xffffffffffffffff", "9223372036854775807", "1ul", "017", "'a'", `'\377'`, `'\n'`, "@BLUE", "@MINUS", "@PLUS",
		"sizeof(@record)", "offsetof(@record, inner.y)", "sizeof(short)", `sizeof "abc"`)
}

func (g *generator) index(depth int) string {
	return fmt.Sprintf("(%s & %d)", g.value(depth-1), length-1)
}

// place has no effects.
func (g *generator) place(depth int) string {
	if depth <= 0 || g.random.IntN(2) == 0 {
		return g.pick(g.places...)
	}
	switch g.random.IntN(6) {
	case 0:
		return "@array[" + g.index(depth) + "]"
	case 1:
		return "(*(@array + " + g.index(depth) + "))"
	case 2:
		return "@grid[" + g.index(depth) + "][" + g.index(depth) + "]"
	}
	record := g.pick("local.", "p->", "(*p).", "@records["+g.index(depth)+"].", "@records[2].next->")
	return record + g.pick("a", "b", "inner.x", "inner.y", "list["+g.index(depth)+"]")
}

// value has no effects.
func (g *generator) value(depth int) string {
	if depth <= 0 {
		return g.pick(g.constant(), g.place(0))
	}
	return g.combined(depth, g.value)
}

// effect may have some.
func (g *generator) effect(depth int) string {
	if depth <= 0 {
		return g.value(0)
	}
	switch g.random.IntN(10) {
	case 0:
		return fmt.Sprintf("(%s %s %s)", g.place(depth), g.pick("=", "+=", "-=", "*=", "&=", "|=", "^="), g.value(depth-1))
	case 1:
		return fmt.Sprintf("(%s %s ((%s & 7) + 1))", g.place(depth), g.pick("/=", "%=", "<<=", ">>="), g.value(depth-1))
	case 2:
		return fmt.Sprintf(g.pick("(++%s)", "(--%s)", "(%s++)", "(%s--)"), g.place(depth))
	case 3:
		return fmt.Sprintf("(%s %s %s)", g.effect(depth-1), g.pick("&&", "||", ","), g.effect(depth-1))
	case 4:
		return fmt.Sprintf("(%s ? %s : %s)", g.effect(depth-1), g.effect(depth-1), g.effect(depth-1))
	case 5:
		if g.functions > 0 {
			return fmt.Sprintf("@f%d(%s, %s)", g.random.IntN(g.functions), g.effect(depth-1), g.constant())
		}
	case 6:
		return fmt.Sprintf("({ %s inside = %s; inside + %s; })", g.integerType(), g.effect(depth-1), g.value(depth-1))
	case 7:
		return fmt.Sprintf("(%s %s %s)", g.effect(depth-1), g.pick("+", "*", "^", "<", "=="), g.constant())
	}
	return g.value(depth)
}

func (g *generator) combined(depth int, operand func(int) string) string {
	a, b := operand(depth-1), operand(depth-1)
	switch g.random.IntN(12) {
	case 0:
		return fmt.Sprintf("(%s %s)", g.pick("-", "~", "!", "+"), a)
	case 1:
		return fmt.Sprintf("((%s) %s)", g.integerType(), a)
	case 2:
		return fmt.Sprintf("(%s %s (%s(%s & 15) + 2))", a, g.pick("/", "%"), g.pick("", "-20 + "), b)
	case 3:
		return fmt.Sprintf("(%s %s (%s & 31))", a, g.pick("<<", ">>"), b)
	case 4:
		return fmt.Sprintf("(%s ? %s : %s)", a, b, operand(depth-1))
	case 5:
		return g.place(depth)
	case 6:
		return g.pick(
			"@table["+a+" & 1]("+b+")", "@changed(*p, "+a+").list[1]", "@sum(@array, "+g.index(depth)+")", "sizeof("+a+" + "+b+")",
			"(&@records["+g.index(depth)+"] == p)", "(@array + "+g.index(depth)+" - &@array[1])", "(@array + "+g.index(depth)+" < @array + 2)",
			"(p->next != NULL)", "((@record) { .b = "+a+" }).b", `"word"[`+g.index(depth)+"]", "((void *) p == (void *) &local)",
		)
	}
	return fmt.Sprintf("(%s %s %s)", a, g.pick("+", "-", "*", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||"), b)
}
