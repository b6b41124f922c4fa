package compile

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mc/mc/checker/internal/code"
)

const maxRegisters = 4 * code.MaxLeaves

// builder emits one function.
type builder struct {
	*compiler
	fn      *code.Func
	regs    map[ssa.Value]code.Span
	shadows map[*ssa.Phi]code.Span
	// ghost is true while emitting an instruction that only narration needs.
	ghost bool
	// jumps holds the pcs whose N is still a block's index.
	jumps []int
}

func (c *compiler) compileBody(fn *ssa.Function) {
	b := &builder{compiler: c, fn: c.funcs[fn], regs: map[ssa.Value]code.Span{}, shadows: map[*ssa.Phi]code.Span{}}
	if fn.Pos().IsValid() {
		c.pos = fn.Pos()
	}
	for _, captured := range fn.FreeVars {
		name := captured.Name()
		if method, ok := fn.Object().(*types.Func); ok && method.Signature().Recv() != nil {
			name = method.Signature().Recv().Name()
		}
		offset := int(b.result(captured).Reg) - code.RegInputs
		b.fn.Captures = append(b.fn.Captures, code.Field{Name: name, Type: c.typeOf(captured.Type()), Offset: offset})
	}
	for _, param := range fn.Params {
		b.result(param)
	}
	ghosts := c.ghosts.of(fn)
	starts := make([]int32, len(fn.Blocks))
	for i, block := range fn.Blocks {
		starts[i] = int32(len(b.fn.Code))
		if first := slices.IndexFunc(block.Instrs, hasOwnPosition); first >= 0 {
			c.pos = block.Instrs[first].Pos()
		}
		for _, instr := range block.Instrs {
			if hasOwnPosition(instr) {
				c.pos = instr.Pos()
			}
			b.ghost = ghosts.instrs[instr]
			b.instruction(instr)
		}
	}
	for _, pc := range b.jumps {
		b.fn.Code[pc].N = starts[b.fn.Code[pc].N]
	}
	b.finish(c.sizeOf(fn.Signature.Results()))
	b.nameLocals(fn)
	if fn.Recover != nil {
		b.fn.RecoverPC = starts[fn.Recover.Index]
	}
}

// hasOwnPosition leaves out phis, which stand at their variable's declaration.
func hasOwnPosition(instr ssa.Instruction) bool {
	_, phi := instr.(*ssa.Phi)
	return !phi && instr.Pos().IsValid()
}

// finish adds the places where a panicking frame stands and, by default, resumes.
func (b *builder) finish(results int) {
	b.ghost = false
	b.fn.UnwindPC = int32(len(b.fn.Code))
	b.emit(code.OpUnwind, code.Span{})
	b.fn.RecoverPC = int32(len(b.fn.Code))
	b.emit(code.OpReturn, code.Span{}, b.zero(results))
}

// emit adds an instruction. The pointer is good until the next one.
func (b *builder) emit(op code.Op, dst code.Span, args ...code.Span) *code.Instr {
	in := code.Instr{Op: op, Ghost: b.ghost, Dst: dst.Reg, Size: dst.Size, Args: args, Pos: b.pos}
	if len(args) > 0 {
		in.A = args[0].Reg
	}
	if len(args) > 1 {
		in.B = args[1].Reg
	}
	b.fn.Code = append(b.fn.Code, in)
	return &b.fn.Code[len(b.fn.Code)-1]
}

func (b *builder) temporary(size int) code.Span {
	span := code.Span{Reg: int32(b.fn.Regs), Size: int32(size)}
	b.fn.Regs += size
	if b.fn.Regs > maxRegisters {
		b.refuse("the variables of %s are too large: the limit is %d cells", b.fn.Name, maxRegisters)
	}
	return span
}

// result returns the registers of a value that the function computes or is given.
func (b *builder) result(v ssa.Value) code.Span {
	span, ok := b.regs[v]
	if ok {
		return span
	}
	size, name := 2, "" // an iterator
	if _, iterator := v.(*ssa.Range); !iterator {
		size = b.sizeOf(v.Type())
	}
	switch v := v.(type) {
	case *ssa.Parameter, *ssa.FreeVar:
		name = v.Name()
	case *ssa.Phi:
		name = v.Comment
	case *ssa.Alloc:
		name = variableName(v)
	}
	span = b.temporary(size)
	b.regs[v] = span
	if name != "" {
		b.fn.Variables[span.Reg] = name
	}
	return span
}

func variableName(alloc *ssa.Alloc) string {
	if slices.Contains([]string{"complit", "new", "slicelit", "makeslice", "varargs"}, alloc.Comment) || !token.IsIdentifier(alloc.Comment) {
		return ""
	}
	return alloc.Comment
}

func (b *builder) operand(v ssa.Value) code.Span {
	switch v := v.(type) {
	case *ssa.Const:
		return b.literal(v)
	case *ssa.Global:
		return b.constant(b.global(v))
	case *ssa.Function:
		return b.constant(code.Value{N: int64(b.function(v).ID)})
	}
	return b.result(v)
}

func (b *builder) operands(values []ssa.Value) []code.Span {
	spans := make([]code.Span, len(values))
	for i, v := range values {
		spans[i] = b.operand(v)
	}
	return spans
}

func (b *builder) literal(k *ssa.Const) code.Span {
	switch {
	case k.Value == nil:
		return b.zero(b.sizeOf(k.Type()))
	case k.Value.Kind() == constant.Bool:
		return b.constant(code.Bool(constant.BoolVal(k.Value)))
	case k.Value.Kind() == constant.String:
		return b.constant(b.text(constant.StringVal(k.Value)))
	}
	return b.constant(code.Value{N: integer(k.Value)})
}

// part returns size leaves of an operand, from offset.
func part(span code.Span, offset, size int) code.Span {
	if span.Reg < 0 {
		offset = -offset
	}
	return code.Span{Reg: span.Reg + int32(offset), Size: int32(size)}
}

// shadow is where a phi's predecessors leave its value, so that the phis of one
// block do not overwrite each other's inputs.
func (b *builder) shadow(phi *ssa.Phi) code.Span {
	if _, ok := b.shadows[phi]; !ok {
		b.shadows[phi] = b.temporary(b.sizeOf(phi.Type()))
	}
	return b.shadows[phi]
}

// jump leaves a block for its numbered successor.
func (b *builder) jump(from *ssa.BasicBlock, successor int) {
	to := from.Succs[successor]
	edge := slices.Index(to.Preds, from)
	ghosts := b.ghosts.of(from.Parent())
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok {
			b.ghost = ghosts.instrs[phi]
			b.emit(code.OpMove, b.shadow(phi), b.operand(phi.Edges[edge]))
		}
	}
	b.ghost = false
	b.jumps = append(b.jumps, len(b.fn.Code))
	b.emit(code.OpJump, code.Span{}).N = int32(to.Index)
}

func (b *builder) branch(instr *ssa.If) {
	test := len(b.fn.Code)
	b.emit(code.OpIf, code.Span{}, b.operand(instr.Cond))
	b.jump(instr.Block(), 0)
	b.fn.Code[test].N = int32(len(b.fn.Code))
	b.jump(instr.Block(), 1)
}
