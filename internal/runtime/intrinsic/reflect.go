package intrinsic

// Shape is as much of a value's type as formatting needs.
type Shape int

// The shapes of values.
const (
	ShapeNil Shape = iota
	ShapeBool
	ShapeInt
	ShapeString
	ShapeBytes // a slice or array of bytes
	ShapeList  // any other slice or array
	ShapeStruct
	ShapeMap
	ShapePointer // a non-nil pointer to a struct, array, slice or map
	ShapeOpaque  // any other pointer, or a function
)

// ShapeOf classifies a value.
func ShapeOf(any) Shape { return result[Shape]() }

// Parts returns a list's elements, a struct's fields, a map's keys and values in
// turn, or what a pointer points at. It is one step if they are shared.
func Parts(any) []any { return result[[]any]() }

// FieldName returns the name of a struct's numbered field.
func FieldName(any, int) string { return result[string]() }

// TypeName returns what %T prints.
func TypeName(any) string { return result[string]() }

// Format applies one directive, such as "%-5d", to a nil, bool, integer, string,
// pointer or function, without calling its methods. Addresses are not part of a
// state, so every non-nil pointer prints alike.
func Format(string, any) string { return result[string]() }

// SourceName returns, inside a note, the name of a constant, a process or the
// shared variable that a pointer points at. Otherwise it returns "".
func SourceName(any) string { return result[string]() }

// RuntimeError is what a run-time fault, such as a nil dereference, panics with.
type RuntimeError string

func (e RuntimeError) Error() string { return string(e) }

// RuntimeError marks the type as Go's runtime.Error does.
func (RuntimeError) RuntimeError() {}
