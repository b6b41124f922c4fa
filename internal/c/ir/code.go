package ir

import (
	"fmt"
	"iter"
)

// Pos is a line of C.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Storage says where a variable lives.
type Storage uint8

// The kinds of storage.
const (
	// Local belongs to one call.
	Local Storage = iota
	// Private is a global or a static, of which each process has its own.
	Private
	// Shared is a global that all processes see.
	Shared
)

// Var is a variable.
type Var struct {
	Name    string
	Type    *Type
	Storage Storage
	Pos     Pos
	// Init holds the assignments that give a global its first value.
	Init []*Expr
	// Volatile is true of a global that a signal handler may touch.
	Volatile bool
	// InMemory is true of a local whose address is taken.
	InMemory bool
	// Unset is true of a local that is declared without a value.
	Unset bool
	// Skippable is true of a local whose declaration a jump may pass over.
	Skippable bool
}

// Func is a function that has a body in C.
type Func struct {
	Name    string
	Type    *Type
	Pos     Pos
	EndLine int
	Params  []*Var
	Body    []Stmt
	// Calls names the functions that the body mentions, as the C spells them.
	// Missing has those of them that nothing defines.
	Calls, Missing []string
	// Unread lists the arguments of its calls that a stand-in has no use for.
	Unread []Argument
}

// Host is a Go function that C can call.
type Host struct {
	// Go is how the generated code spells the function.
	Go string
	// Params and Result hold Go types as HostType describes. Result may be empty.
	Params []HostType
	Result HostType
}

// HostType is the name of a Go integer type, or one of the constants below.
type HostType string

// The Go types, other than integers, that cross between C and Go.
const (
	HostBool   HostType = "bool"
	HostString HostType = "string"
	// HostAddress is *T for a type parameter T, and takes any pointer as it was
	// before it became a void *.
	HostAddress HostType = "*"
	// HostAsIs takes the value as the translation has it.
	HostAsIs HostType = "="
)

// Op is an operation.
type Op uint8

// The operations. X, Y and Z are an expression's Args.
const (
	Const  Op = iota // Value; for a pointer, null
	String           // Text, as the address of its first character
	Trap             // ends the run unchecked: Name cannot be run, for the reason Text

	// Places. Where a value is wanted, a place is read.
	Variable // Var
	Deref    // *X
	Member   // X.Field
	Index    // X[Y], where X is an array
	Fresh    // Var, made anew, after the assignments in Args

	Address     // &X
	Decay       // the address of the first element of the array X
	FuncAddress // &Func
	Convert     // X as Type
	Negate      // -X
	Complement  // ^X
	Not         // !X
	Binary      // X Text Y, on integers of Type
	Shift       // X Text Y
	Compare     // X Text Y, on integers or pointers of one type
	Advance     // the pointer X, Y elements further on
	Distance    // X - Y, for pointers
	And         // X && Y
	Or          // X || Y
	Cond        // X ? Y : Z
	Sequence    // each of Args, with the value of the last unless Type is void
	Block       // Body, and then the value of X if there is one
	Assign      // X = Y
	Update      // X = Y, where Y uses Old; the value is X's new one
	PostUpdate  // the same, but the value is X's old one
	Old         // what the place of the nearest Update held
	Call        // Func(Args...); a nil argument is one that the function never reads
	CallPointer // (*X)(the other Args...)
	CallHost    // Host(Args...)
	Builtin     // Name(Args...), for the few functions of the C library that deal in raw memory
	Touch       // crashes if the pointer X is null
	Bound       // crashes unless X is an index of an array of Value elements
)

// Expr is an expression.
type Expr struct {
	Op   Op
	Type *Type
	Pos  Pos
	Args []*Expr

	Value      uint64
	Name, Text string
	Var        *Var
	Field      *Field
	Func       *Func
	Host       *Host
	Body       []Stmt
}

// IsPlace reports whether e can be assigned to.
func (e *Expr) IsPlace() bool { return e.Op >= Variable && e.Op <= Fresh }

// Label is a target of jumps, within one function.
type Label int

// StmtKind is a kind of statement.
type StmtKind uint8

// The kinds of statement.
const (
	Eval    StmtKind = iota // X, for its effects
	Declare                 // Var begins a new life, as zero
	Target                  // Label
	Jump                    // to Label
	JumpIf                  // to Label, if X
	Return                  // X, which may be nil
	Try                     // Body, and to Label if an error leaves it
	Mark                    // a statement of the source begins here, and ends on EndLine
)

// Stmt is a statement.
type Stmt struct {
	Kind    StmtKind
	Pos     Pos
	X       *Expr
	Var     *Var
	Label   Label
	Body    []Stmt
	EndLine int
}

// Walk calls visit for e and each expression beneath it, for as long as visit returns true.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	for root := range Roots(e.Body) {
		root.Walk(visit)
	}
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Roots yields the outermost expressions of a body.
func Roots(body []Stmt) iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		for _, s := range body {
			if s.X != nil && !yield(s.X) {
				return
			}
			for root := range Roots(s.Body) {
				if !yield(root) {
					return
				}
			}
		}
	}
}

// Untyped strips the conversions from a pointer, to find what it really points at.
func (e *Expr) Untyped() *Expr {
	for e.Op == Convert && e.Type.Kind == Pointer && e.Args[0].Type.Kind == Pointer &&
		(e.Type.IsUntyped() || e.Type.Elem.IsByte() && !e.Args[0].Type.IsUntyped()) {
		e = e.Args[0]
	}
	return e
}

// Argument is a place, from 0, in the calls of a function.
type Argument struct {
	Function string
	Index    int
}
