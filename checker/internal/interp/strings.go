package interp

import (
	"fmt"
	"unicode/utf8"

	"github.com/mc/mc/checker/internal/code"
)

const maxStringBytes = 1 << 20

// stringTable interns strings, so that equal ones are equal leaves.
type stringTable struct {
	texts   []string
	numbers map[string]int64
}

func (t *stringTable) add(s string, number int64) {
	if t.numbers == nil {
		t.numbers = map[string]int64{}
	}
	t.texts = append(t.texts, s)
	t.numbers[s] = number
}

func (t *stringTable) reset() {
	if len(t.texts) > 0 {
		t.texts, t.numbers = t.texts[:0], nil
	}
}

// text returns a string leaf's contents. A run's own strings are numbered after
// the system's.
func (vs *values) text(v code.Value) string {
	if fixed := vs.sys.strings.texts; int(v.N) < len(fixed) {
		return fixed[v.N]
	}
	return vs.strings.texts[int(v.N)-len(vs.sys.strings.texts)]
}

func (vs *values) newString(s string) code.Value {
	if s == "" {
		return code.Value{}
	}
	if len(s) > maxStringBytes {
		vs.run.refuse("this string is too large: the limit is %d bytes", maxStringBytes)
	}
	vs.fuel -= len(s) / 16
	number, ok := vs.sys.strings.numbers[s]
	if !ok {
		if number, ok = vs.strings.numbers[s]; !ok {
			vs.charge(4 + len(s)/16)
			number = int64(len(vs.sys.strings.texts) + len(vs.strings.texts))
			vs.strings.add(s, number)
		}
	}
	return code.Value{Kind: code.String, N: number}
}

func (vs *values) fromString(s string, to *code.Type) code.Value {
	if to.Elem.Bits == 8 {
		slice, leaves := vs.newSlice(to.Elem, len(s), len(s))
		for i := range leaves {
			leaves[i].N = int64(s[i])
		}
		return slice
	}
	runes := []rune(s)
	slice, leaves := vs.newSlice(to.Elem, len(runes), len(runes))
	for i, r := range runes {
		leaves[i].N = int64(r)
	}
	return slice
}

func (m *Machine) toString(v code.Value, from *code.Type) code.Value {
	if from.Class == code.Integer {
		if v.N < 0 || v.N > utf8.MaxRune {
			v.N = utf8.RuneError
		}
		return m.newString(string(rune(v.N)))
	}
	var bytes []byte
	m.fuel -= v.Length()
	for _, leaf := range m.read(v, v.Length()) {
		if from.Elem.Bits == 8 {
			bytes = append(bytes, byte(leaf.N))
		} else {
			bytes = utf8.AppendRune(bytes, rune(leaf.N))
		}
	}
	return m.newString(string(bytes))
}

// nextRune advances the iterator (string, position) and gives (ok, index, rune).
func (vs *values) nextRune(iterator, result []code.Value) {
	rest := vs.text(iterator[0])[iterator[1].N:]
	r, width := utf8.DecodeRuneInString(rest)
	result[0], result[1], result[2] = code.Bool(rest != ""), iterator[1], code.Int(int(r))
	iterator[1].N += int64(width)
}

// runtimeFault is the Go panic by which an instruction raises one in the model.
type runtimeFault string

const nilDereference = runtimeFault("runtime error: invalid memory address or nil pointer dereference")

func faultf(format string, args ...any) runtimeFault {
	return runtimeFault("runtime error: " + fmt.Sprintf(format, args...))
}
