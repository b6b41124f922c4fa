// Package fmt stands in for the standard package in models. It formats into
// strings only: a model has no standard output.
package fmt

import "github.com/mc/mc/internal/runtime/intrinsic"

// Stringer is a value that says how %v and %s print it.
type Stringer interface{ String() string }

type writer interface{ Write([]byte) (int, error) }

// Sprintf fills in format's directives from args.
func Sprintf(format string, args ...any) string {
	p := printer{format: format, args: args}
	return p.run()
}

// Sprint joins its arguments, with a space where neither neighbour is a string.
func Sprint(args ...any) string {
	text, glued := "", true
	for _, a := range args {
		isString := intrinsic.ShapeOf(a) == intrinsic.ShapeString
		if !glued && !isString {
			text += " "
		}
		text += plain(a)
		glued = isString
	}
	return text
}

// Sprintln joins its arguments with spaces and ends the line.
func Sprintln(args ...any) string {
	text := ""
	for i, a := range args {
		if i > 0 {
			text += " "
		}
		text += plain(a)
	}
	return text + "\n"
}

// Appendf is Sprintf onto the end of b.
func Appendf(b []byte, format string, args ...any) []byte {
	return append(b, Sprintf(format, args...)...)
}

// Fprintf is Sprintf into w, such as a *strings.Builder.
func Fprintf(w writer, format string, args ...any) (int, error) {
	return w.Write([]byte(Sprintf(format, args...)))
}

// Fprint is Sprint into w.
func Fprint(w writer, args ...any) (int, error) { return w.Write([]byte(Sprint(args...))) }

// Fprintln is Sprintln into w.
func Fprintln(w writer, args ...any) (int, error) { return w.Write([]byte(Sprintln(args...))) }

// Errorf is Sprintf as an error, which wraps the arguments printed by %w.
func Errorf(format string, args ...any) error {
	p := printer{format: format, args: args, mayWrap: true}
	text := p.run()
	switch len(p.wrapped) {
	case 0:
		return &wrapError{text: text}
	case 1:
		return &wrapError{text, p.wrapped[0]}
	}
	return &wrapErrors{text, p.wrapped}
}

type wrapError struct {
	text  string
	cause error
}

func (e *wrapError) Error() string { return e.text }
func (e *wrapError) Unwrap() error { return e.cause }

type wrapErrors struct {
	text   string
	causes []error
}

func (e *wrapErrors) Error() string   { return e.text }
func (e *wrapErrors) Unwrap() []error { return e.causes }
