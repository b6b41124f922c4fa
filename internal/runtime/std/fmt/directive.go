package fmt

import "github.com/mc/mc/internal/runtime/intrinsic"

// A directive is one "%-5d" of a format.
type directive struct {
	flags string
	size  string // width and precision, as in "5.2"
	verb  rune
	// standIn marks a %v that prints in place of a wrong verb, whose flags keep
	// their usual meaning.
	standIn bool
}

func (d directive) with(verb rune) string { return "%" + d.flags + d.size + string(verb) }

func (d directive) has(flag rune) bool { return d.verb == 'v' && !d.standIn && among(flag, d.flags) }

func among(r rune, set string) bool {
	for _, member := range set {
		if member == r {
			return true
		}
	}
	return false
}

// A printer consumes a format and its arguments.
type printer struct {
	format  string // what is left of it
	args    []any
	next    int
	indexed bool // some directive chose its argument, so none counts as left over
	mayWrap bool
	wrapped []error
}

func (p *printer) run() string {
	text := ""
	for {
		format, i := p.format, 0
		for i < len(format) && format[i] != '%' {
			i++
		}
		text += format[:i]
		if i == len(format) {
			return text + p.leftOver()
		}
		p.format = format[i+1:]
		text += p.directive()
	}
}

// directive consumes what follows a percent sign, and returns its text.
func (p *printer) directive() string {
	d := directive{flags: p.span("+-# 0")}
	complaint := ""
	width, ok := p.number()
	if !ok {
		complaint = "%!(BADWIDTH)"
	}
	d.size = width // a negative width reads as the flag "-"
	if p.skip('.') {
		if precision, ok := p.number(); ok && (precision == "" || precision[0] != '-') {
			d.size += "." + precision
		} else {
			complaint += "%!(BADPREC)"
		}
	}
	inRange := p.index()
	if p.format == "" {
		return complaint + "%!(NOVERB)"
	}
	d.verb = p.verb()
	switch {
	case d.verb == '%':
		return complaint + "%"
	case !inRange:
		return complaint + "%!" + string(d.verb) + "(BADINDEX)"
	case p.next >= len(p.args):
		return complaint + "%!" + string(d.verb) + "(MISSING)"
	}
	a := p.args[p.next]
	p.next++
	if d.verb == 'w' && p.mayWrap {
		if err, ok := a.(error); ok {
			p.wrapped = append(p.wrapped, err)
			d.verb = 'v'
		}
	}
	return complaint + d.argument(a)
}

func (p *printer) skip(c byte) bool {
	if p.format == "" || p.format[0] != c {
		return false
	}
	p.format = p.format[1:]
	return true
}

func (p *printer) span(set string) string {
	format, i := p.format, 0
	for i < len(format) && among(rune(format[i]), set) {
		i++
	}
	p.format = format[i:]
	return format[:i]
}

func (p *printer) verb() (verb rune) {
	for i, r := range p.format {
		if i > 0 {
			p.format = p.format[i:]
			return verb
		}
		verb = r
	}
	p.format = ""
	return verb
}

// number consumes a width or a precision, which "*" takes from the arguments.
func (p *printer) number() (digits string, ok bool) {
	if !p.skip('*') {
		return p.span("0123456789"), true
	}
	if p.next >= len(p.args) {
		return "", false
	}
	a := p.args[p.next]
	p.next++
	if intrinsic.ShapeOf(a) != intrinsic.ShapeInt {
		return "", false
	}
	return intrinsic.Format("%d", a), true
}

// index consumes a "[2]", if there is one, and reports whether it is in range.
func (p *printer) index() bool {
	if !p.skip('[') {
		return true
	}
	p.indexed = true
	n := decimal(p.span("0123456789"))
	if !p.skip(']') {
		for i, r := range p.format {
			if r == ']' {
				p.format = p.format[i+1:]
				break
			}
		}
		return false
	}
	if n < 1 || n > len(p.args) {
		return false
	}
	p.next = n - 1
	return true
}

func decimal(digits string) (n int) {
	for _, c := range digits {
		n = n*10 + int(c-'0')
	}
	return n
}

func (p *printer) leftOver() string {
	if p.indexed || p.next >= len(p.args) {
		return ""
	}
	text, separator := "%!(EXTRA ", ""
	for _, a := range p.args[p.next:] {
		text += separator + typed(a, plain(a))
		separator = ", "
	}
	return text + ")"
}
