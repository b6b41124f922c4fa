package interp

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
)

// maxShown bounds the text of one value.
const maxShown = 2000

// Shown is a cell's value as text. Type is int, bool, string or other.
type Shown struct {
	Type, Value string
}

// Show renders cells of a state.
func (m *Machine) Show(state State, cells []int) (shown []Shown, err error) {
	defer fault.Catch(&err)
	m.begin(state)
	for _, cell := range cells {
		r := m.sys.regionOf(cell)
		_, t := r.locate(cell, nil)
		leaves := []code.Value{code.Value{Kind: code.Static}.Window(cell, 1, 0)}
		if r.role != entries {
			leaves = m.read(leaves[0], 1)
		}
		kind := "other"
		switch {
		case t.Class == code.Boolean:
			kind = "bool"
		case t.Class == code.Text:
			kind = "string"
		case t.Class == code.Integer && len(t.Constants) == 0 && !t.IsProcess:
			kind = "int"
		}
		shown = append(shown, Shown{kind, m.show(leaves, t)})
	}
	return shown, nil
}

func (m *Machine) show(leaves []code.Value, t *code.Type) string {
	p := printer{Machine: m}
	p.value(leaves, t)
	return p.out.String()
}

// sourceName is the name of a constant, a process or a pointer's target, or "".
func (m *Machine) sourceName(v code.Value, t *code.Type) string {
	switch {
	case m.setUp != nil && t.Class != code.Integer:
		return ""
	case t.IsProcess && v.N >= 0 && v.N < int64(len(m.sys.Processes)):
		return m.sys.Processes[v.N].Name
	case t.Class == code.Integer:
		return t.Constants[v.N]
	case t.Class == code.Pointer && v.Kind == code.Static:
		path, _ := m.sys.regionOf(v.Offset()).locate(v.Offset(), t.Elem)
		return strings.TrimLeft(path, "*")
	}
	return ""
}

type printer struct {
	*Machine
	out strings.Builder
	// open holds the references being printed, to cut cycles.
	open []code.Value
}

func (p *printer) value(leaves []code.Value, t *code.Type) {
	switch v := leaves[0]; {
	case t.Class == code.Struct:
		p.list("{", "}", len(t.Fields), func(i int) {
			p.out.WriteString(t.Fields[i].Name + ":")
			p.value(leaves[t.Fields[i].Offset:], t.Fields[i].Type)
		})
	case t.Class == code.Array:
		p.list("[", "]", t.Len, func(i int) { p.value(leaves[i*t.Elem.Size:], t.Elem) })
	case t.Class <= code.Text:
		p.out.WriteString(p.scalar(v, t))
	case v.IsZero() && t.Class != code.Slice:
		p.out.WriteString("nil")
	case t.Class == code.Function:
		p.out.WriteString("func " + p.sys.Program.Funcs[v.N].Name)
	case t.Class == code.Interface:
		p.value(p.unbox(v), p.typeOf(v))
	case slices.Contains(p.open, v) && v.Extent() > 0 || p.out.Len() > maxShown:
		p.out.WriteString("...")
	default:
		p.open = append(p.open, v)
		p.reference(v, t)
		p.open = p.open[:len(p.open)-1]
	}
}

func (p *printer) scalar(v code.Value, t *code.Type) string {
	switch name := p.sourceName(v, t); {
	case name != "":
		return name
	case t.Class == code.Boolean:
		return strconv.FormatBool(v.N != 0)
	case t.Class == code.Text:
		return strconv.Quote(p.text(v))
	case t.Bits == 8 && v.N < unicode.MaxASCII && unicode.IsLetter(rune(v.N)) && p.sys.Program.HasTranslation():
		return strconv.QuoteRune(rune(v.N)) // most likely a char
	case t.Signed:
		return strconv.FormatInt(v.N, 10)
	}
	return strconv.FormatUint(uint64(v.N), 10)
}

func (p *printer) reference(v code.Value, t *code.Type) {
	switch t.Class {
	case code.Slice:
		leaves := p.read(v, v.Length())
		p.list("[", "]", len(leaves)/t.Elem.Size, func(i int) { p.value(leaves[i*t.Elem.Size:], t.Elem) })
	case code.Map:
		all, width := p.entries(v), t.Key.Size+t.Elem.Size
		p.list("map[", "]", len(all)/width, func(i int) {
			p.value(all[i*width:], t.Key)
			p.out.WriteByte(':')
			p.value(all[i*width+t.Key.Size:], t.Elem)
		})
	default:
		p.out.WriteByte('&')
		if name := p.sourceName(v, t); name != "" {
			p.out.WriteString(name)
		} else {
			p.value(p.read(v, t.Elem.Size), t.Elem)
		}
	}
}

func (p *printer) list(opening, closing string, n int, item func(int)) {
	p.out.WriteString(opening)
	for i := range n {
		if i > 0 {
			p.out.WriteByte(' ')
		}
		if p.out.Len() > maxShown {
			p.out.WriteString("...")
			break
		}
		item(i)
	}
	p.out.WriteString(closing)
}
