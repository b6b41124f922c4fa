package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mc/mc/checker/internal/load"
)

// skippable reports whether the search may leave out an instruction without an
// effect. Among a note's own arguments it may. Elsewhere the instruction is the
// model's, and stays if it could panic or fail to end.
func (s *slicer) skippable(instr ssa.Instruction) bool {
	if call, ok := instr.(*ssa.Call); ok {
		// These write to memory that, though local, real code may read.
		if builtin, ok := call.Call.Value.(*ssa.Builtin); ok &&
			(builtin.Name() == "copy" || builtin.Name() == "append" && !growsFromNil(call, map[ssa.Value]bool{})) {
			return false
		}
	}
	return !canFail(instr) || s.told(positionOf(instr))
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

func neverNil(address ssa.Value) bool {
	switch address.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr:
		return true
	case *ssa.FreeVar:
		return address.Parent().Syntax() != nil // a bound method captures its receiver by value
	}
	return false
}

func isConstant(v ssa.Value) bool {
	_, ok := v.(*ssa.Const)
	return ok
}

func canFail(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Alloc, *ssa.Phi, *ssa.ChangeType, *ssa.Convert, *ssa.ChangeInterface, *ssa.MakeInterface,
		*ssa.MakeClosure, *ssa.MakeMap, *ssa.Field, *ssa.Extract:
		return false
	case *ssa.UnOp:
		return instr.Op == token.MUL && !neverNil(instr.X)
	case *ssa.FieldAddr:
		return !neverNil(instr.X)
	case *ssa.IndexAddr:
		_, array := instr.X.Type().Underlying().(*types.Pointer)
		return !array || !neverNil(instr.X) || !isConstant(instr.Index)
	case *ssa.Slice:
		_, array := instr.X.(*ssa.Alloc)
		return !array || instr.Low != nil || instr.High != nil
	case *ssa.Lookup:
		return !isPlain(instr.Index.Type())
	case *ssa.BinOp:
		if slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, instr.Op) {
			return !isConstant(instr.Y)
		}
		return !isPlain(instr.X.Type()) && !isConstant(instr.X) && !isConstant(instr.Y)
	case *ssa.TypeAssert:
		return !instr.CommaOk
	case *ssa.Call:
		if builtin, ok := instr.Call.Value.(*ssa.Builtin); ok {
			return builtin.Name() == "ssa:wrapnilchk"
		}
		callee := instr.Call.StaticCallee()
		return callee == nil || packagePath(callee) != "fmt" && packagePath(callee) != load.ModelPath
	}
	return true
}

// isPlain reports whether comparing values of a type can never panic.
func isPlain(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Basic, *types.Pointer:
		return true
	}
	return false
}

// narrationArguments returns a test for being inside a call of Note or its kin.
func narrationArguments(fn *ssa.Function) func(token.Pos) bool {
	opens := map[token.Pos]bool{}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if call, ok := instr.(ssa.CallInstruction); ok && isNarrationFunc(call.Common().StaticCallee()) {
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
