// Package errors stands in for the standard package in models.
package errors

type errorString struct{ s string }

func (e *errorString) Error() string { return e.s }

// New returns an error that equals no other.
func New(text string) error { return &errorString{text} }

// Unwrap returns the one error that err wraps, or nil.
func Unwrap(err error) error {
	if wrapper, ok := err.(interface{ Unwrap() error }); ok {
		return wrapper.Unwrap()
	}
	return nil
}

// Is reports whether target is err or anything that err wraps.
func Is(err, target error) bool {
	if target == nil {
		return err == nil
	}
	return search(err, func(e error) bool {
		if same(e, target) {
			return true
		}
		judge, ok := e.(interface{ Is(error) bool })
		return ok && judge.Is(target)
	})
}

// As stores in target the first error of its type among err and what err wraps.
// Without reflection, target's type has to be known at the call.
func As[E any](err error, target *E) bool {
	return search(err, func(e error) bool {
		if found, ok := any(e).(E); ok {
			*target = found
			return true
		}
		judge, ok := e.(interface{ As(any) bool })
		return ok && judge.As(target)
	})
}

// AsType is As with the error as a result.
func AsType[E error](err error) (E, bool) {
	var found E
	ok := As(err, &found)
	return found, ok
}

// same is ==, but false for a type that cannot be compared.
func same(a, b error) bool {
	defer func() { _ = recover() }()
	return a == b //nolint:errorlint // This is the comparison that Is is made of.
}

// search walks err's tree depth first until match accepts an error.
func search(err error, match func(error) bool) bool {
	if err == nil {
		return false
	}
	if match(err) {
		return true
	}
	if many, ok := err.(interface{ Unwrap() []error }); ok {
		for _, e := range many.Unwrap() {
			if search(e, match) {
				return true
			}
		}
		return false
	}
	return search(Unwrap(err), match)
}

type joinError struct{ errs []error }

func (e *joinError) Unwrap() []error { return e.errs }

func (e *joinError) Error() string {
	text := ""
	for _, err := range e.errs {
		text += "\n" + err.Error()
	}
	return text[1:]
}

// Join wraps those of errs that are not nil, or returns nil if there is none.
func Join(errs ...error) error {
	var kept []error
	for _, err := range errs {
		if err != nil {
			kept = append(kept, err)
		}
	}
	if kept == nil {
		return nil
	}
	return &joinError{kept}
}
