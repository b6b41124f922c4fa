package code

import (
	"go/token"
	"go/types"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/fault"
)

// Program is a compiled model. It is read-only, and its numbering depends only on
// the source, so encoded states mean the same in another run.
type Program struct {
	Fset *token.FileSet
	// Funcs and Types are indexed by ID, from 1.
	Funcs []*Func
	Types []*Type
	// Init runs the package initialisers.
	Init, Model *Func

	// Constants holds the operands with negative register numbers, at ^Reg.
	Constants []Value
	// Strings is indexed by a String leaf's N.
	Strings []string
	Globals []Global
	// Statements is the number of coverage marks.
	Statements int
	// Forbidden lists the statements to which a run is being sought.
	Forbidden []int

	// RuntimeError is the type of run-time panics; ErrorMethod and StringMethod
	// are the keys of the methods that describe a panic's value.
	RuntimeError              *Type
	ErrorMethod, StringMethod int32
}

// Position resolves pos.
func (p *Program) Position(pos token.Pos) token.Position { return fault.Locate(p.Fset, pos) }

// Global is a package-level variable. Globals are the first static cells.
type Global struct {
	Name   string
	Type   *Type
	Offset int
	// Own is true in the model's own package.
	Own bool
}

// Class is a type's underlying kind.
type Class uint8

// The classes of type.
const (
	Boolean Class = iota
	Integer
	Text
	Pointer
	Slice
	Array
	Struct
	Map
	Function
	Interface
)

// Type is a Go type with its layout.
type Type struct {
	ID    int32
	Go    types.Type
	Class Class
	Size  int

	// Bits and Signed describe an Integer, and Constants names its values.
	Bits      uint8
	Signed    bool
	Constants map[int64]string
	// IsProcess marks model.ID.
	IsProcess bool

	// Elem belongs to pointers, slices, arrays and maps.
	Elem, Key *Type
	Len       int
	Fields    []Field

	Comparable bool
	// Methods is keyed by name and signature. An interface's values are nil.
	Methods map[int32]*Func
}

// Field is a part of a struct, or a variable that a closure captures.
type Field struct {
	Name   string
	Type   *Type
	Offset int
}

// Origin says whose code a function is, which decides where a trace shows its steps.
type Origin uint8

// The origins, from the most interesting to a reader to the least.
const (
	Own     Origin = iota
	Library        // a package marked //mc:library
	Runtime        // model, properties and the standard packages
	Wrapper        // made by the compiler
)

// Registers that every frame has. Captured variables, then parameters, follow.
const (
	RegDefers    = iota // the list of deferred calls
	RegPanic            // the value that is unwinding the frame
	RegWaiting          // for narration: the explanation of the frame's waits
	RegDeferSite        // for narration: 1 + the pc of the defer being run
	RegInputs
)

// Func is a compiled function.
type Func struct {
	ID      int32
	Name    string
	Mirrors string
	Pos     token.Pos
	Origin  Origin

	Code     []Instr
	Regs     int
	Captures []Field
	// Variables names the registers that hold a source variable or its address.
	Variables map[int32]string
	// Locals names the values that a trace shows, by their first register.
	Locals map[int32]Local
	// UnwindPC is where a frame stands while a panic runs its deferred calls, and
	// RecoverPC where it goes on once one of them has recovered.
	UnwindPC, RecoverPC int32

	live [2]atomic.Pointer[liveness]
}

// Span is an operand: Size registers from Reg, or constants if Reg is negative.
type Span struct {
	Reg, Size int32
	// Ghost marks an operand that only narration needs.
	Ghost bool
}

// Instr is one instruction. It writes Size registers from Dst.
type Instr struct {
	Op Op
	// Ghost instructions run only for narration.
	Ghost     bool
	Dst, Size int32
	// A and B repeat the registers of the first two Args.
	A, B int32
	// N is the operation's own number, as Op describes.
	N    int32
	Args []Span
	Type *Type
	Func *Func
	Name string
	Pos  token.Pos
}
