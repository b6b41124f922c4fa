package fmt

import "github.com/mc/mc/internal/runtime/intrinsic"

// A place is where a value stands within an argument.
type place struct {
	nested     bool
	unexported bool // beneath such a field, Go calls no methods
}

func plain(a any) string { return directive{verb: 'v'}.argument(a) }

func (d directive) argument(a any) string {
	switch {
	case a == nil && (d.verb == 'v' || d.verb == 'T'):
		return intrinsic.Format(d.with('v'), a)
	case d.verb == 'T':
		return intrinsic.Format(d.with('s'), intrinsic.TypeName(a))
	case a == nil:
		return d.mismatch(a, place{})
	case d.verb == 'p' || d.verb == 'w':
		if shape := intrinsic.ShapeOf(a); d.verb == 'p' && (shape == intrinsic.ShapePointer || shape == intrinsic.ShapeOpaque) {
			return intrinsic.Format(d.with('p'), a)
		}
		return d.mismatch(a, place{})
	}
	return d.value(a, place{})
}

func (d directive) value(a any, at place) string {
	if a == nil {
		return "<nil>"
	}
	if !at.unexported && !d.has('#') && among(d.verb, "vsqxX") {
		if text, ok := ownText(a); ok {
			return intrinsic.Format(d.with(d.verb), text)
		}
	}
	if d.verb == 'v' || d.verb == 's' {
		if name := intrinsic.SourceName(a); name != "" {
			return intrinsic.Format(d.with('s'), name)
		}
	}
	switch intrinsic.ShapeOf(a) {
	case intrinsic.ShapeBool:
		return d.scalar(a, "vt")
	case intrinsic.ShapeInt:
		if d.standIn {
			d.verb = 'd'
		}
		return d.scalar(a, "vdboOxXcqU")
	case intrinsic.ShapeString:
		return d.scalar(a, "vsqxX")
	case intrinsic.ShapeBytes:
		if among(d.verb, "sqxX") {
			return intrinsic.Format(d.with(d.verb), bytesOf(a))
		}
		return d.parts(a, at)
	case intrinsic.ShapeList, intrinsic.ShapeStruct, intrinsic.ShapeMap:
		return d.parts(a, at)
	case intrinsic.ShapePointer:
		if !at.nested {
			at.nested = true
			return "&" + d.parts(intrinsic.Parts(a)[0], at)
		}
	}
	return d.scalar(a, "vdboxX")
}

func (d directive) scalar(a any, verbs string) string {
	if !among(d.verb, verbs) {
		return d.mismatch(a, place{nested: true})
	}
	return intrinsic.Format(d.with(d.verb), a)
}

// parts prints a list, a struct or a map.
func (d directive) parts(a any, at place) string {
	shape := intrinsic.ShapeOf(a)
	text, between, end := "[", " ", "]"
	switch {
	case d.has('#'):
		text, between, end = intrinsic.TypeName(a)+"{", ", ", "}"
	case shape == intrinsic.ShapeStruct:
		text, end = "{", "}"
	case shape == intrinsic.ShapeMap:
		text = "map["
	}
	for i, part := range intrinsic.Parts(a) {
		if shape == intrinsic.ShapeMap && i%2 == 1 {
			text += ":"
		} else if i > 0 {
			text += between
		}
		inner := place{nested: true, unexported: at.unexported}
		if shape == intrinsic.ShapeStruct {
			name := intrinsic.FieldName(a, i)
			if d.has('+') || d.has('#') {
				text += name + ":"
			}
			inner.unexported = at.unexported || name[0] < 'A' || name[0] > 'Z'
		}
		text += d.value(part, inner)
	}
	return text + end
}

// mismatch is what a verb prints for a value that it does not fit.
func (d directive) mismatch(a any, at place) string {
	verb := d.verb
	d.verb, d.standIn, at.unexported = 'v', true, true
	return "%!" + string(verb) + "(" + typed(a, d.value(a, at)) + ")"
}

func typed(a any, text string) string {
	if a == nil {
		return "<nil>"
	}
	return intrinsic.TypeName(a) + "=" + text
}

func ownText(a any) (text string, ok bool) {
	switch v := a.(type) {
	case error:
		return call(a, v.Error), true
	case Stringer:
		return call(a, v.String), true
	}
	return "", false
}

// call forgives a panic only of a nil receiver. To catch any other, as Go does,
// would hide a fault in the model or swallow a model.Interrupt.
func call(receiver any, method func() string) (text string) {
	if intrinsic.ShapeOf(receiver) == intrinsic.ShapeOpaque && intrinsic.Format("%v", receiver) == "<nil>" {
		defer func() {
			if recover() != nil {
				text = "<nil>"
			}
		}()
	}
	return method()
}

func bytesOf(a any) string {
	if b, ok := a.([]byte); ok {
		return string(b)
	}
	parts := intrinsic.Parts(a)
	b := make([]byte, len(parts))
	for i, part := range parts {
		b[i] = byte(decimal(intrinsic.Format("%d", part)))
	}
	return string(b)
}
