package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mc/mc/checker/internal/load"
)

// skippable reports whether the search may leave out an instruction whose result
// only narration uses. That is so in two cases, and no others:
//
//   - it is written inside the parentheses of a narration call, and has no effect;
//   - it is silent, so that nobody could tell whether it ran.
func (s *slicer) skippable(instr ssa.Instruction) bool {
	if isSilent(instr) {
		return true
	}
	// What Note itself does with its arguments is no code of the model's.
	effectless := s.effectless(instr) || packagePath(instr.Parent()) == load.ModelPath
	return s.told(positionOf(instr)) && effectless && !writesItsOperand(instr)
}

// isSilent lists what cannot panic, calls nothing, and touches no memory but a local
// variable. Whether that variable is narration's alone is for prune to say.
func isSilent(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Alloc, *ssa.Phi, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.MakeClosure, *ssa.Field, *ssa.Extract:
		return true
	case *ssa.Convert:
		return isBasic(instr.X.Type()) && isBasic(instr.Type())
	case *ssa.BinOp:
		return isBasic(instr.X.Type()) && !slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, instr.Op)
	case *ssa.UnOp:
		return instr.Op != token.MUL || isLocal(instr.X)
	case *ssa.FieldAddr:
		return isLocal(instr)
	case *ssa.IndexAddr:
		return isLocal(instr)
	case *ssa.Slice:
		return isLocal(instr.X) && instr.Low == nil && instr.High == nil && instr.Max == nil
	}
	return false
}

func isBasic(t types.Type) bool {
	_, basic := t.Underlying().(*types.Basic)
	return basic
}

// isLocal reports whether an address is surely that of a local variable, or of a part of one.
func isLocal(address ssa.Value) bool {
	switch a := address.(type) {
	case *ssa.Alloc:
		return true
	case *ssa.FieldAddr:
		return isLocal(a.X)
	case *ssa.IndexAddr:
		index, constant := a.Index.(*ssa.Const)
		return constant && isLocal(a.X) && within(index, a.X.Type())
	}
	return false
}

func within(index *ssa.Const, pointerToArray types.Type) bool {
	array := pointerToArray.Underlying().(*types.Pointer).Elem().Underlying().(*types.Array)
	i := integer(index.Value)
	return i >= 0 && i < array.Len()
}

// writesItsOperand finds the built-ins that write to memory which, though local, real code may read.
func writesItsOperand(instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	if !ok {
		return false
	}
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return ok && (builtin.Name() == "copy" || builtin.Name() == "append" && !growsFromNil(call, map[ssa.Value]bool{}))
}

func growsFromNil(v ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	switch v := v.(type) {
	case *ssa.Phi:
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !growsFromNil(edge, seen) })
	case *ssa.Call:
		builtin, ok := v.Call.Value.(*ssa.Builtin)
		return ok && builtin.Name() == "append" && growsFromNil(v.Call.Args[0], seen)
	}
	_, isNil := v.(*ssa.Const)
	return isNil
}

// positionOf places an implicit instruction at its only user.
func positionOf(instr ssa.Instruction) token.Pos {
	for range 8 {
		v, ok := instr.(ssa.Value)
		if instr.Pos().IsValid() || !ok || len(*v.Referrers()) != 1 {
			break
		}
		instr = (*v.Referrers())[0]
	}
	return instr.Pos()
}

// narrationArguments returns a test for being inside a call of Note or its kin.
func narrationArguments(fn *ssa.Function) func(token.Pos) bool {
	opens := map[token.Pos]bool{}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if call, ok := instr.(ssa.CallInstruction); ok && (isNarration(instr) || isNarrationFunc(call.Common().StaticCallee())) {
				opens[call.Common().Pos()] = true
			}
		}
	}
	var calls []*ast.CallExpr
	if len(opens) > 0 && fn.Syntax() != nil {
		for node := range ast.Preorder(fn.Syntax()) {
			if call, ok := node.(*ast.CallExpr); ok && opens[call.Lparen] {
				calls = append(calls, call)
			}
		}
	}
	return func(pos token.Pos) bool {
		return slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return call.Lparen <= pos && pos <= call.Rparen })
	}
}

func isNarrationFunc(fn *ssa.Function) bool {
	return fn != nil && packagePath(fn) == load.ModelPath && slices.Contains([]string{"Note", "Log", "Narrate", "Waiting"}, fn.Name())
}

// mayLoopForEver reports whether fn has a loop that carries nothing from one
// round to the next, which can only be a busy wait.
func mayLoopForEver(fn *ssa.Function) bool {
	for _, block := range fn.Blocks {
		isHeader := slices.ContainsFunc(block.Preds, block.Dominates)
		if isHeader && !slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool {
			_, phi := instr.(*ssa.Phi)
			_, next := instr.(*ssa.Next)
			return phi || next
		}) {
			return true
		}
	}
	return false
}

// onlyCalled reports whether a function value, or a variable that holds one, is
// never kept anywhere but in the calls that it is handed down.
func onlyCalled(v ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	handedTo := func(given []ssa.Value, input func(i int) ssa.Value) bool {
		for i := range given {
			if given[i] == v && !onlyCalled(input(i), seen) {
				return false
			}
		}
		return true
	}
	return !slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) (escapes bool) {
		switch user := user.(type) {
		case ssa.CallInstruction:
			callee := user.Common().StaticCallee()
			if callee == nil || intrinsicOf(user.Common()) >= 0 {
				return slices.Contains(user.Common().Args, v) && !isNarration(user)
			}
			return !handedTo(user.Common().Args, func(i int) ssa.Value { return callee.Params[i] })
		case *ssa.MakeClosure:
			return !onlyCalled(user, seen) || !handedTo(user.Bindings, func(i int) ssa.Value { return user.Fn.(*ssa.Function).FreeVars[i] })
		case *ssa.Store:
			variable, local := user.Addr.(*ssa.Alloc)
			return user.Val == v && (!local || !onlyCalled(variable, seen))
		case *ssa.UnOp:
			return !onlyCalled(user, seen)
		case *ssa.BinOp:
			return false
		}
		return true
	})
}
