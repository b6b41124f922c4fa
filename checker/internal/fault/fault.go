// Package fault is the error that every stage reports a bad model with.
package fault

import (
	"errors"
	"fmt"
	"go/token"
	"os"
	"runtime/debug"

	"github.com/mc/mc/internal/base/words"
)

// Error is a fault in a model or in the options it is checked with.
type Error struct {
	Position token.Position
	Message  string
	// Outgrown marks a state that has passed a size limit. That cuts a search
	// short rather than refusing the model.
	Outgrown bool
}

func (e *Error) Error() string {
	if e.Position.Filename == "" {
		return e.Message
	}
	return e.Position.String() + ": " + e.Message
}

// All returns the faults in an error, which may join several.
func All(err error) (all []*Error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			all = append(all, All(part)...)
		}
	} else if one, ok := errors.AsType[*Error](err); ok {
		all = append(all, one)
	}
	return all
}

// At returns an error at a place in the model.
func At(position token.Position, format string, args ...any) *Error {
	return &Error{Position: position, Message: fmt.Sprintf(format, args...)}
}

// New returns an error that has no place.
func New(format string, args ...any) *Error { return At(token.Position{}, format, args...) }

// Unknown refuses a name, with the valid ones and the nearest of them.
func Unknown(what, name string, valid []string) *Error {
	return New("%s", words.Unknown(what, name, valid))
}

// Catch, when deferred, turns a panic with an *Error into a returned error. The
// compiler and the interpreter use it to leave deep recursion.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}

// Bug describes a panic in the checker itself. GOTRACEBACK adds its stack.
func Bug(panicked any) error {
	err := fmt.Errorf("internal error in mc, please report it: %v", panicked)
	if os.Getenv("GOTRACEBACK") != "" {
		err = fmt.Errorf("%w\n%s", err, debug.Stack())
	}
	return err
}

// CatchBug, when deferred, turns any panic into a returned error.
func CatchBug(err *error) {
	if r := recover(); r != nil {
		*err = Bug(r)
	}
}
