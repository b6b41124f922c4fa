package interp

import (
	"cmp"
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// compute carries out the operators.
func (vs *values) compute(in *code.Instr, r []code.Value) code.Value {
	if in.Op == code.OpEqual {
		return code.Bool(vs.equal(vs.span(r, in.Args[0]), vs.span(r, in.Args[1])))
	}
	a, b, t := vs.get(r, in.A), vs.get(r, in.B), in.Type
	switch in.Op {
	case code.OpLess:
		return code.Bool(vs.order(a, b, t) < 0)
	case code.OpLessEq:
		return code.Bool(vs.order(a, b, t) <= 0)
	case code.OpMin, code.OpMax:
		if (vs.order(a, b, t) < 0) == (in.Op == code.OpMin) {
			return a
		}
		return b
	case code.OpLen:
		return code.Int(a.Length() / t.Elem.Size)
	case code.OpCap:
		return code.Int(a.Extent() / t.Elem.Size)
	case code.OpLenString:
		return code.Int(len(vs.text(a)))
	case code.OpConcat:
		return vs.newString(vs.text(a) + vs.text(b))
	}
	return wrap(arithmetic(in, a.N, b.N), t)
}

func arithmetic(in *code.Instr, a, b int64) int64 {
	switch in.Op {
	case code.OpAdd:
		return a + b
	case code.OpSub:
		return a - b
	case code.OpMul:
		return a * b
	case code.OpAnd:
		return a & b
	case code.OpOr:
		return a | b
	case code.OpXor:
		return a ^ b
	case code.OpAndNot:
		return a &^ b
	case code.OpQuo, code.OpRem:
		return divide(in, a, b)
	case code.OpShl, code.OpShr:
		return shift(in, a, b)
	}
	return a // a conversion only wraps
}

func divide(in *code.Instr, a, b int64) int64 {
	switch {
	case b == 0:
		panic(faultf("integer divide by zero"))
	case in.Type.Signed && in.Op == code.OpQuo:
		return a / b
	case in.Type.Signed:
		return a % b
	case in.Op == code.OpQuo:
		return int64(uint64(a) / uint64(b))
	}
	return int64(uint64(a) % uint64(b))
}

func shift(in *code.Instr, a, count int64) int64 {
	switch {
	case count < 0 && in.N == 1:
		panic(faultf("negative shift amount"))
	case in.Op == code.OpShl:
		return a << uint64(count)
	case in.Type.Signed:
		return a >> uint64(count)
	}
	return int64(uint64(a) >> uint64(count))
}

// wrap cuts n to an integer type, extending its sign if it has one.
func wrap(n int64, t *code.Type) code.Value {
	spare := 64 - t.Bits
	if t.Signed {
		return code.Value{N: n << spare >> spare}
	}
	return code.Value{N: int64(uint64(n) << spare >> spare)}
}

// order compares two bools, integers or strings.
func (vs *values) order(a, b code.Value, t *code.Type) int {
	switch {
	case t.Signed:
		return cmp.Compare(a.N, b.N)
	case t.Class == code.Text:
		return cmp.Compare(vs.text(a), vs.text(b))
	}
	return cmp.Compare(uint64(a.N), uint64(b.N))
}

// equal is Go's ==. In a comparable type, a box can only be an interface.
func (vs *values) equal(a, b []code.Value) bool {
	vs.fuel -= len(a)
	return slices.EqualFunc(a, b, func(x, y code.Value) bool {
		if x.Kind != code.Box || y.Kind != code.Box || x.N != y.N {
			return x == y
		}
		if t := vs.typeOf(x); !t.Comparable {
			panic(faultf("comparing uncomparable type %s", typeName(t)))
		}
		vs.checkFuel()
		return vs.equal(vs.unbox(x), vs.unbox(y))
	})
}

// typeOf returns an interface's dynamic type, or nil.
func (vs *values) typeOf(v code.Value) *code.Type { return vs.sys.Program.Types[v.N] }
