package code

import (
	"fmt"
	"slices"
)

// Check verifies what the interpreter takes on trust, and names the first instruction
// at fault. Such a fault is a bug in the compiler, never in the model.
func (p *Program) Check() error {
	for _, f := range p.Funcs[1:] {
		last := int32(len(f.Code) - 1)
		if last < 0 || f.Code[last].Op != OpReturn || f.UnwindPC > last || f.RecoverPC > last || f.Code[f.UnwindPC].Op != OpUnwind {
			return fmt.Errorf("func %s does not end with an unwind and a return", f.Name)
		}
		skipped := p.ghostResults(f)
		for pc := range f.Code {
			if problem := p.problem(f, &f.Code[pc], skipped); problem != "" {
				return fmt.Errorf("func %s, at %d (%s): %s", f.Name, pc, p.instruction(&f.Code[pc]), problem)
			}
		}
	}
	return nil
}

// ghostResults returns the registers that ghosts write, which the search leaves unset.
func (p *Program) ghostResults(f *Func) registers {
	written := registers{}
	for _, in := range f.Code {
		for i := int32(0); in.Ghost && i < in.Size; i++ {
			written.add(in.Dst + i)
		}
	}
	return written
}

// typedOps lists the operations that need a Type.
var typedOps = []Op{
	OpAdd, OpSub, OpMul, OpQuo, OpRem, OpShl, OpShr, OpConvert, OpLess, OpLessEq, OpMin, OpMax, OpLen, OpCap, OpAlloc,
	OpField, OpElement, OpIndex, OpSlice, OpMakeSlice, OpAppend, OpCopy, OpToArray, OpFromString, OpToString,
	OpMakeMap, OpLookup, OpInsert, OpDelete, OpClearMap, OpLenMap, OpRangeMap, OpNextEntry, OpAssert,
}

func (p *Program) problem(f *Func, in *Instr, skipped registers) string {
	size := 0
	for i, arg := range in.Args {
		size += int(arg.Size)
		switch {
		case !p.within(f, arg):
			return "an operand is out of range"
		case i == 0 && in.A != arg.Reg, i == 1 && in.B != arg.Reg:
			return "A or B is not its operand's register"
		case !in.Ghost && !arg.Ghost && arg.Reg >= 0 && arg.Size > 0 && skipped.has(arg.Reg):
			return "it uses the result of a ghost"
		}
	}
	switch {
	case in.Dst < 0 || !p.within(f, Span{Reg: in.Dst, Size: in.Size}):
		return "its result is out of range"
	case (in.Op == OpJump || in.Op == OpIf) && (in.N < 0 || int(in.N) >= len(f.Code)):
		return "it jumps out of the function"
	case in.Op == OpCall && (in.Func == nil || RegInputs+size > in.Func.Regs):
		return "the callee has no room for its arguments"
	case in.Op == OpIntrinsic && (in.N < 0 || int(in.N) >= len(Intrinsics)), in.Op == OpCover && int(in.N) >= p.Statements:
		return "its number is out of range"
	case in.Type == nil && slices.Contains(typedOps, in.Op):
		return "it has no type"
	case in.Ghost && in.mustRun():
		return "it has an effect, so it cannot be a ghost"
	}
	return ""
}

func (p *Program) within(f *Func, s Span) bool {
	if s.Reg < 0 {
		return int(^s.Reg+s.Size) <= len(p.Constants)
	}
	return int(s.Reg+s.Size) <= f.Regs
}

// mustRun reports whether skipping the instruction would change a run, whatever its operands.
func (in *Instr) mustRun() bool {
	switch in.Op {
	case OpJump, OpReturn, OpDefer, OpRunDefers, OpUnwind, OpPanic, OpRecover, OpCopy, OpClearSlice, OpInsert, OpDelete, OpClearMap:
		return true
	case OpIntrinsic:
		which := Intrinsic(in.N)
		return !which.Narrates() && !which.Reflects() && which != InSelf
	}
	return false
}
