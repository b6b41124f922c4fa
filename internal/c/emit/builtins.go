package emit

import (
	"fmt"
	"strings"

	"github.com/mc/mc/internal/c/ir"
)

func (f *function) builtinEffect(e *ir.Expr) {
	if place := destination(e); place != nil && f.dropped(place) {
		for _, arg := range e.Args {
			f.effect(ir.Effects(arg))
		}
		return
	}
	if call := f.builtin(e); e.Type == ir.VoidType {
		f.emit(e.Pos, "%s", call)
	} else {
		f.keep(e.Pos, f.goType(e.Type), call)
	}
}

// builtin returns the Go for a call of one of the C library's functions.
func (f *function) builtin(e *ir.Expr) string {
	arg := func(i int) string { return f.value(e.Args[i]) }
	text := func(i int) string { return f.text(e.Args[i]) }
	size := func(i int) int64 { return e.Args[i].Type.Elem.Size }
	bytes := func(i int, n string) string {
		return fmt.Sprintf("cmem.Bytes(%s, %s, %d)", f.span(e.Args[i]), n, size(i))
	}
	const unlimited = "1<<63"
	switch e.Name {
	case "__mc_alloc":
		return "cmem.Alloc(" + arg(0) + ")"
	case "__mc_alloc_keyed":
		return "cmem.AllocKeyed(" + arg(0) + ", " + arg(1) + ")"
	case "__mc_realloc":
		return "cmem.Realloc(" + arg(0) + ", " + arg(1) + ")"
	case "memset":
		return f.memset(e)
	case "memcpy", "memmove":
		if e.Args[0].Type == e.Args[1].Type {
			return fmt.Sprintf("cmem.Copy(%s, %s, %s, %d)", f.span(e.Args[0]), f.span(e.Args[1]), arg(2), size(0))
		}
		return fmt.Sprintf("cmem.SetBytes(%s, %s, %d)", f.span(e.Args[0]), bytes(1, arg(2)), size(0))
	case "memcmp":
		n := f.keep(e.Pos, "uint64", arg(2))
		return "cmem.Order(" + bytes(0, n) + ", " + bytes(1, n) + ")"
	case "strlen":
		return "uint64(len(" + text(0) + "))"
	case "strcmp":
		return "cmem.Order(" + text(0) + ", " + text(1) + ")"
	case "strncmp":
		return fmt.Sprintf("cmem.Order(cmem.Prefix(%s, %s), cmem.Prefix(%s, %[2]s))", arg(0), f.keep(e.Pos, "uint64", arg(2)), arg(1))
	case "strcpy":
		return "cmem.Put(" + arg(0) + ", " + unlimited + ", " + text(1) + ")"
	case "strlcpy":
		return "cmem.Put(" + arg(0) + ", " + arg(2) + ", " + text(1) + ")"
	case "sprintf":
		return "int32(cmem.Put(" + arg(0) + ", " + unlimited + ", " + f.format(e.Args[1:]) + "))"
	}
	return "int32(cmem.Put(" + arg(0) + ", " + arg(1) + ", " + f.format(e.Args[2:]) + "))"
}

func (f *function) format(list []*ir.Expr) string {
	args := []string{f.text(list[0])}
	for _, e := range list[1:] {
		if e.Type.Kind == ir.Pointer {
			args = append(args, "cmem.Argument{IsText: true, Text: "+f.text(e)+"}")
		} else {
			args = append(args, "cmem.Argument{Number: "+f.value(e)+"}")
		}
	}
	return "cmem.Format(" + strings.Join(args, ", ") + ")"
}

func (f *function) memset(e *ir.Expr) string {
	pointer, t := e.Args[0], e.Args[0].Type.Elem
	tail := t.Tail()
	if tail == nil {
		value := f.zero(t)
		if t.IsInteger() {
			value = f.converted("uint8("+f.keep(e.Pos, "int32", f.value(e.Args[1]))+")", ir.Uint8, t)
		}
		return fmt.Sprintf("cmem.Fill(%s, %s, %s, %d)", f.span(pointer), value, f.value(e.Args[2]), t.Size)
	}
	object := f.keep(e.Pos, "*"+f.goType(t), f.plain(f.value(pointer), pointer.Type))
	n, array, kept := f.value(e.Args[2]), "[]bool(nil)", ""
	if f.readFields[tail] {
		array = object + "." + f.fieldName(t, tail)
		kept = f.fieldName(t, tail) + ": " + array
	} else {
		n = "min(" + n + fmt.Sprintf(", %d)", tail.Offset)
	}
	f.emit(e.Pos, "cmem.ClearTail(%s, %s, %d, %d)", array, n, tail.Offset, max(tail.Type.Elem.Size, 1))
	return fmt.Sprintf("*%s = %s{%s}", object, f.goType(t), kept)
}
