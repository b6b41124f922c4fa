package ir

// Effects returns what is left of e when nobody wants its value: its calls and
// assignments, and whatever could crash. It is nil if nothing is left. So the
// arguments of a log message are not steps, but a null pointer in them is found.
func Effects(e *Expr) *Expr {
	if e == nil {
		return nil
	}
	switch e.Op {
	case Const, String, Variable, FuncAddress:
		return nil
	case Trap:
		if e.Value == OnlyForValue {
			return effectsOfAll(e.Pos, e.Args)
		}
	case Deref:
		return &Expr{Op: Touch, Type: VoidType, Pos: e.Pos, Args: e.Args}
	case Index:
		if length := e.Args[0].Type.Len; length != Flexible {
			return Then(e.Pos, Effects(e.Args[0]), &Expr{Op: Bound, Type: VoidType, Pos: e.Pos, Args: e.Args[1:], Value: uint64(length)})
		}
		element := &Expr{Op: Address, Type: &Type{Kind: Pointer, Elem: e.Type}, Pos: e.Pos, Args: []*Expr{e}}
		return &Expr{Op: Touch, Type: VoidType, Pos: e.Pos, Args: []*Expr{element}}
	case Address:
		if place := e.Args[0]; place.Op == Index {
			return effectsOfAll(e.Pos, place.Args)
		}
		return Effects(e.Args[0])
	case Binary:
		if divisor := e.Args[1]; (e.Text == "/" || e.Text == "%") && divisor.Op != Const {
			return e
		}
		return effectsOfAll(e.Pos, e.Args)
	case Member, Decay, Convert, Negate, Complement, Not, Shift, Compare, Advance, Distance, Sequence:
		return effectsOfAll(e.Pos, e.Args)
	case And:
		return choice(e.Pos, e.Args[0], Effects(e.Args[1]), nil)
	case Or:
		return choice(e.Pos, e.Args[0], nil, Effects(e.Args[1]))
	case Cond:
		return choice(e.Pos, e.Args[0], Effects(e.Args[1]), Effects(e.Args[2]))
	case Block:
		rest := *e
		rest.Type, rest.Args = VoidType, nil
		return Then(e.Pos, &rest, effectsOfAll(e.Pos, e.Args))
	}
	return e
}

// OnlyForValue is the Value of a Trap that is harmless unless its value is used,
// such as a float or an unknown variable. Its Args hold the effects that it has.
const OnlyForValue = 1

func effectsOfAll(pos Pos, list []*Expr) *Expr {
	var effects []*Expr
	for _, e := range list {
		effects = append(effects, Effects(e))
	}
	return Then(pos, effects...)
}

// Then joins effects in order, leaving out the nil ones.
func Then(pos Pos, effects ...*Expr) *Expr {
	var kept []*Expr
	for _, e := range effects {
		if e != nil {
			kept = append(kept, e)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return &Expr{Op: Sequence, Type: VoidType, Pos: pos, Args: kept}
}

func choice(pos Pos, test, yes, no *Expr) *Expr {
	if yes == nil && no == nil {
		return Effects(test)
	}
	return &Expr{Op: Cond, Type: VoidType, Pos: pos, Args: []*Expr{test, yes, no}}
}
