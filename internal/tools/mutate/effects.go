package mutate

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// place stands for a set of cells: a variable, one field of every struct of a
// type, or every element of some type.
type place struct {
	variable *types.Var
	element  string
}

type places map[place]bool

func (a places) meets(b places) bool {
	for p := range a {
		if b[p] {
			return true
		}
	}
	return false
}

// effects is an upper bound on what a piece of code does. It serves to leave out
// mutants that cannot differ from the original.
type effects struct {
	reads, writes places
	// schedules: it waits, chooses, or acts on another process.
	schedules bool
	// jumps: it may leave by a return or a branch. panics: by a panic.
	jumps, panics bool
	// opaque: it may do anything. callsBack: it runs a function given as a parameter.
	opaque, callsBack bool
}

func (e effects) unknown() bool { return e.opaque || e.callsBack }

// acts reports whether leaving the code out could change a run.
func (e effects) acts() bool {
	return len(e.writes) > 0 || e.schedules || e.jumps || e.panics || e.unknown()
}

// conflicts reports whether the order of two pieces of code matters even with no
// other process between them.
func conflicts(a, b effects) bool {
	before := func(a, b effects) bool {
		return a.unknown() || a.writes.meets(b.reads) || a.writes.meets(b.writes) || (a.jumps || a.panics) && b.acts()
	}
	return before(a, b) || before(b, a) || a.schedules && b.schedules
}

// effectFinder works out effects, and remembers those of functions.
type effectFinder struct {
	*roles
	summaries map[*ast.FuncDecl]effects
}

// effectsOf returns the effects of nodes, less those on the locals declared inside each.
func (f *effectFinder) effectsOf(nodes ...ast.Node) effects {
	c := collector{f, effects{reads: places{}, writes: places{}}}
	for _, n := range nodes {
		c.visit(n)
		if assign, ok := n.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE {
			continue // what it declares outlives it
		}
		inside := func(p place, _ bool) bool {
			return p.variable != nil && isLocal(p.variable) && encloses(n, p.variable.Pos())
		}
		maps.DeleteFunc(c.reads, inside)
		maps.DeleteFunc(c.writes, inside)
	}
	return c.effects
}

// summary returns what a caller sees of a function.
func (f *effectFinder) summary(decl *ast.FuncDecl) effects {
	if e, ok := f.summaries[decl]; ok {
		return e
	}
	f.summaries[decl] = effects{opaque: true} // for recursive calls
	e := f.effectsOf(decl)
	// The caller accounts for the functions that it passes.
	e.jumps, e.callsBack = false, false
	f.summaries[decl] = e
	return e
}

// inert reports whether a statement only narrates or asserts.
func (f *effectFinder) inert(s ast.Stmt) bool {
	if _, declares := s.(*ast.DeclStmt); declares {
		return false
	}
	return !f.effectsOf(s).acts()
}

type collector struct {
	*effectFinder
	effects
}

func (c *collector) visit(root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			c.visit(n.Body)
			return false
		case *ast.FuncLit:
			jumped := c.jumps
			c.visit(n.Body)
			c.jumps = jumped
			return false
		case *ast.ReturnStmt, *ast.BranchStmt:
			c.jumps = true
		case *ast.ForStmt:
			c.schedules = c.schedules || n.Post == nil && !c.effectsOf(n.Body).acts() // a busy wait
		case *ast.RangeStmt:
			c.touchElements(c.reads, c.underlying(n.X))
			if n.Tok == token.ASSIGN {
				c.write(n.Key)
				c.write(n.Value)
			}
		case *ast.AssignStmt:
			c.assign(n)
			return false
		case *ast.IncDecStmt:
			c.write(n.X)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				c.visitOperands(n.X)
				return false
			}
		case *ast.CallExpr:
			return c.call(n)
		case *ast.SelectorExpr:
			c.read(n)
			c.visitOperands(n)
			return false
		case *ast.Ident, *ast.IndexExpr, *ast.StarExpr:
			c.read(n.(ast.Expr))
		}
		return true
	})
}

func (c *collector) assign(s *ast.AssignStmt) {
	for _, left := range s.Lhs {
		c.write(left)
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			c.visitOperands(left)
		} else {
			c.visit(left)
		}
	}
	for _, right := range s.Rhs {
		c.visit(right)
	}
}

// visitOperands visits what is read to find the cell e. Taking one field of a
// struct does not read the others.
func (c *collector) visitOperands(e ast.Expr) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
	case *ast.SelectorExpr:
		if _, isStruct := c.underlying(e.X).(*types.Struct); isStruct && c.variable(e) != nil {
			c.visitOperands(e.X)
		} else {
			c.visit(e.X)
		}
	case *ast.IndexExpr:
		if _, isArray := c.underlying(e.X).(*types.Array); isArray {
			c.visitOperands(e.X)
		} else {
			c.visit(e.X)
		}
		c.visit(e.Index)
	case *ast.StarExpr:
		c.visit(e.X)
	default:
		c.visit(e)
	}
}

func (c *collector) read(e ast.Expr) {
	if fn, ok := c.object(e).(*types.Func); ok {
		for _, decl := range c.targets(fn) {
			c.include(c.summary(decl))
		}
		return
	}
	if !c.touch(c.reads, e) || !isFunc(c.underlying(e)) {
		return
	}
	if v := c.variable(e); v != nil && v.Kind() == types.ParamVar {
		c.callsBack = true
	} else {
		c.opaque = true
	}
}

func (c *collector) write(e ast.Expr) {
	if e == nil {
		return
	}
	if v := c.variable(e); v == nil || !c.asides[v] && v.Name() != "_" {
		c.touch(c.writes, e)
	}
}

// touch adds the cells that e names to set, and reports whether it names any.
func (c *collector) touch(set places, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return c.touchElements(set, c.underlying(e.X))
	case *ast.StarExpr:
		if c.info.Types[e].IsType() {
			return false
		}
		if _, isStruct := c.underlying(e).(*types.Struct); !isStruct {
			c.opaque = true // it may point at any variable
		}
	default:
		v := c.variable(e)
		if v == nil {
			return false
		}
		set[place{variable: v}] = true
	}
	c.touchParts(set, c.underlying(e))
	return true
}

func (c *collector) touchParts(set places, t types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			set[place{variable: field.Origin()}] = true
			c.touchParts(set, field.Type())
		}
	case *types.Array:
		c.touchElements(set, t)
	}
}

func (c *collector) touchElements(set places, container types.Type) bool {
	if pointer, ok := container.(*types.Pointer); ok {
		container = pointer.Elem().Underlying()
	}
	t, ok := container.(interface{ Elem() types.Type })
	if ok {
		set[place{element: t.Elem().String()}] = true
		c.touchParts(set, t.Elem())
	}
	return ok
}

// call records what a call does, and reports whether to visit its operands.
func (c *collector) call(call *ast.CallExpr) bool {
	switch c.of(call) {
	case narration, property:
		c.observed(call)
		return false
	case assumption, wait, primitive:
		c.schedules = true
		return true
	}
	var changes bool
	if builtin, ok := c.object(call.Fun).(*types.Builtin); ok {
		c.panics = c.panics || builtin.Name() == "panic"
		c.opaque = c.opaque || builtin.Name() == "recover"
		changes = slices.Contains([]string{"append", "copy", "delete", "clear"}, builtin.Name())
	} else if fn := c.callee(call); fn != nil && len(c.targets(fn)) == 0 {
		changes = changesArgument(fn)
	} else {
		return true
	}
	for i, arg := range call.Args {
		c.touchElements(c.reads, c.underlying(arg))
		if changes && i == 0 {
			c.touchElements(c.writes, c.underlying(arg))
		}
	}
	return true
}

// observed records the reads of an assertion, whose place among writes matters.
func (c *collector) observed(call *ast.CallExpr) {
	if c.of(call) != property {
		return
	}
	for _, arg := range call.Args {
		maps.Copy(c.reads, c.effectsOf(arg).reads)
	}
}

// changesArgument reports whether a standard function may write to its first argument's elements.
func changesArgument(fn *types.Func) bool {
	if fn.Pkg() == nil || !slices.Contains([]string{"slices", "maps", "sort"}, fn.Pkg().Path()) {
		return false
	}
	readers := []string{"Contains", "Index", "Equal", "Compare", "Min", "Max", "Clone", "Keys", "Values", "All", "Search", "BinarySearch"}
	return !slices.ContainsFunc(readers, func(prefix string) bool { return strings.HasPrefix(fn.Name(), prefix) })
}

func (c *collector) include(e effects) {
	maps.Copy(c.reads, e.reads)
	maps.Copy(c.writes, e.writes)
	c.schedules = c.schedules || e.schedules
	c.panics = c.panics || e.panics
	c.opaque = c.opaque || e.opaque
}
