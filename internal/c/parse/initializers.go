package parse

import (
	"cmp"
	"slices"

	"modernc.org/cc/v4"

	"github.com/mc/mc/internal/c/ir"
)

// initialize returns the assignments that give a place, which is zero, its first value.
func (l *lowerer) initialize(place *ir.Expr, init *cc.Initializer) []*ir.Expr {
	if init.Case == cc.InitializerExpr {
		return l.fill(place, l.value(init.AssignmentExpression))
	}
	return l.initializeAll(place, init.InitializerList)
}

func (l *lowerer) initializeAll(whole *ir.Expr, list *cc.InitializerList) []*ir.Expr {
	var assignments []*ir.Expr
	leaves, ranges := leavesOf(list)
	if ranges {
		return []*ir.Expr{trap(whole.Pos, ir.VoidType, "a range in an initializer", "mc does not translate it")}
	}
	slices.SortStableFunc(leaves, func(a, b *cc.Initializer) int { return cmp.Compare(a.Order(), b.Order()) })
	for _, leaf := range leaves {
		value := l.value(leaf.AssignmentExpression)
		if isZero(value) && len(assignments) == 0 && !whole.Type.IsScalar() {
			continue
		}
		place := l.partAt(whole, leaf.Offset(), l.typeOf(leaf.Type()), leaf.Field())
		if place == nil {
			return []*ir.Expr{trap(value.Pos, ir.VoidType, "this initializer", "mc cannot tell what it initializes")}
		}
		assignments = append(assignments, l.fill(place, value)...)
	}
	return assignments
}

func leavesOf(list *cc.InitializerList) (leaves []*cc.Initializer, ranges bool) {
	for ; list != nil; list = list.InitializerList {
		if list.Designation != nil {
			for d := list.Designation.DesignatorList; d != nil; d = d.DesignatorList {
				ranges = ranges || d.Designator.Case == cc.DesignatorIndex2
			}
		}
		switch init := list.Initializer; {
		case init == nil:
		case init.Case == cc.InitializerExpr:
			leaves = append(leaves, init)
		default:
			inner, innerRanges := leavesOf(init.InitializerList)
			leaves, ranges = append(leaves, inner...), ranges || innerRanges
		}
	}
	return leaves, ranges
}

// partAt finds the one part of whole that has a type and lies at an offset. In a
// union, where there may be several, the member that the parser names decides.
func (l *lowerer) partAt(whole *ir.Expr, offset int64, t *ir.Type, named *cc.Field) *ir.Expr {
	switch of := whole.Type; {
	// The parser's type for a scalar has lost the typedef that makes a word or an opaque pointer.
	case offset == 0 && (of == t || of.IsInteger() && t.IsInteger() && of.Size == t.Size || of.Kind == ir.Pointer && t.Kind == ir.Pointer):
		return whole
	case of.Kind == ir.Array && of.Elem.Size > 0 && offset < of.Size:
		return l.partAt(l.element(whole, constant(whole.Pos, ir.Int64, uint64(offset/of.Elem.Size))), offset%of.Elem.Size, t, named)
	}
	var found []*ir.Expr
	for _, field := range whole.Type.Fields {
		if offset < field.Offset || offset >= field.Offset+field.Type.Size {
			continue
		}
		member := l.place(&ir.Expr{Op: ir.Member, Type: field.Type, Pos: whole.Pos, Field: field, Args: []*ir.Expr{whole}})
		if part := l.partAt(member, offset-field.Offset, t, named); part == member && named != nil && named.Name() == field.Name {
			return part
		} else if part != nil {
			found = append(found, part)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// fill assigns a value, or a string's characters to an array.
func (l *lowerer) fill(place, value *ir.Expr) []*ir.Expr {
	if t := place.Type; t.Kind != ir.Array || !t.Elem.IsByte() || value.Op != ir.String {
		return []*ir.Expr{l.assign(place, value)}
	}
	var assignments []*ir.Expr
	for i, c := range []byte(value.Text)[:min(int64(len(value.Text)), max(place.Type.Len, 0))] {
		character := l.element(place, constant(value.Pos, ir.Int64, uint64(i)))
		assignments = append(assignments, l.assign(character, constant(value.Pos, ir.Int8, uint64(c))))
	}
	return assignments
}
