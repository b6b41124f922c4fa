package code

// Op is an operation. Operands a, b, c are the instruction's Args.
type Op uint8

// Operations that cannot fail and have no effect but their result.
const (
	OpMove Op = iota
	OpAdd     // arithmetic wraps to Type
	OpSub
	OpMul
	OpAnd
	OpOr
	OpXor
	OpAndNot
	OpConvert
	OpNot
	OpLess // ordered by Type, as are the next three
	OpLessEq
	OpMin
	OpMax
	OpSame // one leaf that is compared by identity
	OpLen  // of a slice of Type
	OpCap
	OpLenString
	OpAlloc // a pointer to a new zero Type, for the variable Name
	OpBox   // the Args as an interface or closure numbered N

	lastPure = OpBox
)

// The other operations.
const (
	OpQuo Op = iota + lastPure + 1
	OpRem
	OpShl // N is 1 if the count is signed
	OpShr
	OpEqual
	OpConcat

	OpLoad
	OpStore       // *a = b
	OpField       // the address of a Type that is N leaves into *a
	OpElement     // the address of element b of a slice or pointer to array, Type
	OpIndex       // element b of the array value a, of Type
	OpIndexString // byte b of a
	OpSlice       // a[b:c:d] of Type; bit i of N is set if bound i is given
	OpMakeSlice
	OpAppend
	OpCopy
	OpClearSlice
	OpToArray    // a slice as a pointer to the array Type
	OpFromString // a string as a slice of bytes or runes, Type
	OpToString   // an integer, or a slice of bytes or runes, of Type
	OpNextRune   // advances the iterator a: (string, position)

	OpMakeMap // Type is the map's in all of these
	OpLookup  // the value, then whether it was there
	OpInsert
	OpDelete
	OpClearMap
	OpLenMap
	OpRangeMap
	OpNextEntry // advances the iterator a: (map, keys)

	OpAssert // a.(Type); N is 1 for the form with ok, and otherwise Name is a's type
	OpMethod // method N of interface a, bound to its value
	OpNotNil

	OpJump // to N
	OpIf   // to N if a is false
	OpCall // Func with Args
	OpCallValue
	OpReturn
	OpDefer // pushes (b, c...) on the frame a, or on its own if a is negative
	OpFrame // the running frame, for OpDefer
	OpRunDefers
	OpUnwind
	OpPanic
	OpRecover

	OpIntrinsic // the function Name of package intrinsic, numbered N
	OpCover     // statement N is reached
)

// Intrinsics lists the functions of package intrinsic, in the order of Intrinsic.
var Intrinsics = []string{
	"Variant", "Int", "Bool", "String", "Describe", "Require", "Process", "Property",
	"Self", "Restart", "Interrupt", "Atomic", "Wait", "Block", "Idle", "Timer", "Maybe", "Fairly",
	"Choose", "Assert", "Check", "Count",
	"Note", "Log", "Narrate", "Waiting", "WaitsFor", "WaitsOn",
	"ShapeOf", "Parts", "FieldName", "TypeName", "Format", "SourceName",
	"Static", "Guard", "NewLife", "Unchecked", "Poll", "Pause", "Overlap", "Role", "IdlePoll",
}

// Intrinsic numbers a function of package intrinsic.
type Intrinsic int32

// The intrinsics. New ones go last, since the numbers are part of a program's digest.
const (
	InVariant Intrinsic = iota
	InInt
	InBool
	InString
	InDescribe
	InRequire
	InProcess
	InProperty

	InSelf
	InRestart
	InInterrupt
	InAtomic
	InWait
	InBlock
	InIdle
	InTimer
	InMaybe
	InFairly
	InChoose
	InAssert
	InCheck
	InCount

	InNote
	InLog
	InNarrate
	InWaiting
	InWaitsFor
	InWaitsOn

	InShapeOf
	InParts
	InFieldName
	InTypeName
	InFormat
	InSourceName

	InStatic
	InGuard
	InNewLife
	InUnchecked
	InPoll
	InPause
	InOverlap
	InRole
	InIdlePoll
)

// Declares reports whether the intrinsic belongs to set-up.
func (i Intrinsic) Declares() bool {
	return i >= InVariant && i <= InProperty || i == InStatic || i == InGuard || i == InRole
}

// Narrates reports whether the intrinsic only tells the story of a run.
func (i Intrinsic) Narrates() bool { return i >= InNote && i <= InWaitsOn }

// Reflects reports whether the intrinsic only looks at a value, for formatting.
func (i Intrinsic) Reflects() bool { return i >= InShapeOf && i <= InSourceName }
