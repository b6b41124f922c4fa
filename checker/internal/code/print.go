package code

import (
	"fmt"
	"strings"
)

var opNames = [...]string{
	OpMove: "move", OpAdd: "add", OpSub: "sub", OpMul: "mul", OpAnd: "and", OpOr: "or", OpXor: "xor", OpAndNot: "andnot",
	OpConvert: "convert", OpNot: "not", OpLess: "less", OpLessEq: "lesseq", OpMin: "min", OpMax: "max", OpSame: "same",
	OpLen: "len", OpCap: "cap", OpLenString: "lenstring", OpAlloc: "alloc", OpBox: "box",
	OpQuo: "quo", OpRem: "rem", OpShl: "shl", OpShr: "shr", OpEqual: "equal", OpConcat: "concat",
	OpLoad: "load", OpStore: "store", OpField: "field", OpElement: "element", OpIndex: "index", OpIndexString: "indexstring",
	OpSlice: "slice", OpMakeSlice: "makeslice", OpAppend: "append", OpCopy: "copy", OpClearSlice: "clearslice",
	OpToArray: "toarray", OpFromString: "fromstring", OpToString: "tostring", OpNextRune: "nextrune",
	OpMakeMap: "makemap", OpLookup: "lookup", OpInsert: "insert", OpDelete: "delete", OpClearMap: "clearmap",
	OpLenMap: "lenmap", OpRangeMap: "rangemap", OpNextEntry: "nextentry",
	OpAssert: "assert", OpMethod: "method", OpNotNil: "notnil",
	OpJump: "jump", OpIf: "unless", OpCall: "call", OpCallValue: "callvalue", OpReturn: "return", OpDefer: "defer", OpFrame: "frame",
	OpRunDefers: "rundefers", OpUnwind: "unwind", OpPanic: "panic", OpRecover: "recover",
	OpIntrinsic: "intrinsic", OpCover: "cover",
}

func (op Op) String() string {
	if int(op) < len(opNames) && opNames[op] != "" {
		return opNames[op]
	}
	return fmt.Sprintf("op%d", uint8(op))
}

// Listing prints a function, one instruction to a line, after its pc and its source
// line. A ghost instruction or operand has a ~ before it, and r5:3 is three registers.
func (p *Program) Listing(f *Func) string {
	var text strings.Builder
	fmt.Fprintf(&text, "func %s, with %d registers\n", f.Name, f.Regs)
	for pc := range f.Code {
		in := &f.Code[pc]
		fmt.Fprintf(&text, "%4d  line %-3d  %s\n", pc, p.Position(in.Pos).Line, p.instruction(in))
	}
	return text.String()
}

func (p *Program) instruction(in *Instr) string {
	var words []string
	if in.Size > 0 {
		words = append(words, p.operand(Span{Reg: in.Dst, Size: in.Size}), "=")
	}
	words = append(words, in.Op.String())
	switch {
	case in.Func != nil:
		words = append(words, in.Func.Name)
	case in.Op == OpIntrinsic:
		words = append(words, in.Name)
	case in.Type != nil:
		words = append(words, "<"+TypeName(in.Type.Go)+">")
	}
	for _, arg := range in.Args {
		words = append(words, p.operand(arg))
	}
	switch in.Op {
	case OpJump, OpIf:
		words = append(words, fmt.Sprint("-> ", in.N))
	case OpField, OpBox, OpMethod, OpSlice, OpAssert, OpCover:
		words = append(words, fmt.Sprint("#", in.N))
	}
	return ghostMark(in.Ghost) + strings.Join(words, " ")
}

func ghostMark(ghost bool) string {
	if ghost {
		return "~"
	}
	return ""
}

func (p *Program) operand(s Span) string {
	text := fmt.Sprint("r", s.Reg)
	if s.Reg < 0 && int(^s.Reg) < len(p.Constants) {
		text = p.constant(p.Constants[^s.Reg])
	}
	if s.Size != 1 {
		text += fmt.Sprint(":", s.Size)
	}
	return ghostMark(s.Ghost) + text
}

func (p *Program) constant(v Value) string {
	if v.Kind == String {
		return fmt.Sprintf("%q", p.Strings[v.N])
	}
	for _, g := range p.Globals {
		if v.Kind == Static && v.Offset() == g.Offset {
			return "&" + g.Name
		}
	}
	return fmt.Sprint(v.N)
}
