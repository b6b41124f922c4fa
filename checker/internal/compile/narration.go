package compile

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/load"
)

// The search never runs narration, so a write or an assertion there would be lost
// without a word. This file finds them.

// checkNarration refuses a function given to Narrate or Waiting that asserts, or that
// assigns to a variable from outside itself.
func (c *compiler) checkNarration(call *ssa.CallCommon) {
	if !isNarrationFunc(call.StaticCallee()) {
		return
	}
	if told := (&ssa.CallCommon{Value: heldValue(call.Args[0])}).StaticCallee(); told != nil {
		c.checkTold(told, told)
	}
}

func (c *compiler) checkTold(fn, outermost *ssa.Function) {
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if store, ok := instr.(*ssa.Store); ok && !declaredIn(base(store.Addr), outermost) {
				c.refuseAt(store.Pos(), "narration writes %s, but the search never runs narration: move the assignment out of it", base(store.Addr).Name())
			}
			if call, ok := instr.(ssa.CallInstruction); ok && asserts(call.Common()) {
				c.refuseAt(call.Pos(), "this assertion is inside narration, which the search never runs: move it out, into model.Atomic if its reads must be one step")
			}
		}
	}
	for _, inner := range fn.AnonFuncs {
		c.checkTold(inner, outermost)
	}
}

func (c *compiler) refuseAt(pos token.Pos, format string, args ...any) {
	if pos.IsValid() {
		c.pos = pos
	}
	c.refuse(format, args...)
}

// declaredIn is false for a global, and for a variable captured from outside fn.
func declaredIn(variable ssa.Value, fn *ssa.Function) bool {
	switch variable.(type) {
	case *ssa.Global:
		return false
	case *ssa.FreeVar:
		declared := declaration(variable)
		if declared == nil {
			return true // a bound method's receiver, which is no variable
		}
		for in := declared.Parent(); in != fn; in = in.Parent() {
			if in == nil {
				return false
			}
		}
	}
	return true
}

// asserts finds a call of model.Assert, or of what properties.Assertion returned.
func asserts(call *ssa.CallCommon) bool {
	is := func(fn *ssa.Function, path, name string) bool {
		return fn != nil && packagePath(fn) == path && fn.Name() == name
	}
	if made, ok := heldValue(call.Value).(*ssa.Call); ok {
		return is(made.Call.StaticCallee(), load.PropertiesPath, "Assertion")
	}
	return is(call.StaticCallee(), load.ModelPath, "Assert")
}

func isTextMethod(method *types.Func) bool {
	return method.Name() == "String" || method.Name() == "Error"
}

// textActs reports whether any String or Error method of the model's may write or
// assert. If one may, fmt and calls through an interface are effects wherever they stand.
func (c *compiler) textActs() bool {
	seen := map[*ssa.Function]bool{}
	for _, pkg := range c.source.SSA.AllPackages() {
		for _, member := range pkg.Members {
			named, ok := member.Type().(*types.Named)
			if _, declares := member.(*ssa.Type); !ok || !declares {
				continue
			}
			for method := range named.Methods() {
				if isTextMethod(method) && c.acts(c.source.SSA.FuncValue(method), seen) {
					return true
				}
			}
		}
	}
	return false
}

// acts reports whether a function may write what it did not allocate, or call package
// model for more than narration. A call that cannot be followed counts.
func (c *compiler) acts(fn *ssa.Function, seen map[*ssa.Function]bool) bool {
	if fn == nil {
		return true
	}
	if c.origins[packagePath(fn)] == code.Runtime {
		return packagePath(fn) == load.ModelPath && !isNarrationFunc(fn) && fn.Name() != "Self" && fn.Signature.Recv() == nil
	}
	if seen[fn] {
		return false
	}
	seen[fn] = true
	return slices.ContainsFunc(fn.Blocks, func(block *ssa.BasicBlock) bool {
		return slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool { return c.instructionActs(instr, seen) })
	})
}

func (c *compiler) instructionActs(instr ssa.Instruction, seen map[*ssa.Function]bool) bool {
	stale := func(v ssa.Value) bool { return !isFresh(v, map[ssa.Value]bool{}) }
	switch instr := instr.(type) {
	case *ssa.Store:
		return stale(instr.Addr)
	case *ssa.MapUpdate:
		return stale(instr.Map)
	case ssa.CallInstruction:
		call := instr.Common()
		if builtin, ok := call.Value.(*ssa.Builtin); ok {
			return slices.Contains([]string{"append", "copy", "clear", "delete"}, builtin.Name()) && stale(call.Args[0])
		}
		if call.IsInvoke() {
			return !isTextMethod(call.Method)
		}
		return c.acts(call.StaticCallee(), seen)
	}
	return false
}
