package mutate

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

// split cuts an Atomic, or a wrapper of one, in two at each place that has shared
// state on both sides. A block with no such place, as a lone test-and-set, loses
// its Atomic instead.
func (g *generator) split(s ast.Stmt) {
	call := callIn(s)
	if call == nil || g.pace != stepwise {
		return
	}
	step := g.oneStepArgument(call)
	if step == nil || !types.Identical(g.underlying(step), types.NewSignatureType(nil, nil, nil, nil, nil, false)) {
		return
	}
	before := len(g.mutants)
	if literal, ok := step.(*ast.FuncLit); ok {
		list := literal.Body.List
		for i := 1; i < len(list); i++ {
			if _, defers := list[i-1].(*ast.DeferStmt); defers {
				break // the deferred call would run too early
			}
			// Cuts with no shared state between them are the same mistake.
			if g.accesses(g.effectsOf(list[i-1])) > 0 && !g.inert(list[i-1]) && slices.ContainsFunc(list[i:], g.isStep) {
				g.cut(call, literal, i)
			}
		}
	}
	if len(g.mutants) == before && g.accesses(g.effectsOf(step)) > 1 {
		shown := g.replace(call, g.text(step)+"()")
		checked := g.replace(call, fmt.Sprintf("if false { %s } else { %s }", g.text(call), shown.text))
		g.add(Split, s, "take the steps of the "+g.blockName(call)+" one by one", shown, checked, s)
	}
}

func (g *generator) isStep(s ast.Stmt) bool { return !g.inert(s) && g.takesStep(g.effectsOf(s)) }

// cut ends the step before statement i of the literal that call runs.
func (g *generator) cut(call *ast.CallExpr, literal *ast.FuncLit, i int) {
	list := literal.Body.List
	last, next := list[i-1], list[i]
	// opening is as "model.Atomic(", and closing as ")".
	opening, closing := g.between(call.Pos(), literal.Pos()), g.between(literal.End(), call.End())
	indent := g.indentation(call)
	at := g.offset(last.End())
	shown := edit{at, at, fmt.Sprintf("\n%s}%s\n%s%sfunc() {", indent, closing, indent, opening)}
	if end, ok := g.restOfLine(at); ok {
		shown.start, shown.end = end, end
	}

	// The second half is made inside the first, so that it sees the first's locals
	// and does not run after an early return.
	first, second := g.between(literal.Body.Lbrace+1, next.Pos()), g.between(next.Pos(), literal.Body.Rbrace)
	checked := g.replace(call, fmt.Sprintf(
		"{ var %[1]s func(); %[2]sfunc() {%[4]s%[1]s = func() { %[5]s} }%[3]s; if %[1]s != nil { %[2]s%[1]s%[3]s } }",
		"secondHalfOfStep", opening, closing, first, second))
	if !g.outlives(list[:i], list[i:]) {
		checked = shown // which is quicker to search
	}
	g.add(Split, last, "split the "+g.blockName(call)+" after "+g.brief(last), shown, checked, last, list[i+slices.IndexFunc(list[i:], g.isStep)])
}

func (g *generator) blockName(call *ast.CallExpr) string { return g.callee(call).Name() }

// outlives reports whether the second half of a block needs more from the first than its writes.
func (g *generator) outlives(first, second []ast.Stmt) bool {
	for _, a := range first {
		if g.effectsOf(a).jumps || slices.ContainsFunc(second, func(b ast.Stmt) bool { return g.usesDeclared(a, b) }) {
			return true
		}
	}
	return false
}
