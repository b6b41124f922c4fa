package emit

import (
	"slices"

	"github.com/mc/mc/internal/c/ir"
)

// survey is what has to be known of the whole program before any of it is written.
type survey struct {
	funcs   []*ir.Func
	globals []*ir.Var
	// reached holds the members of both lists, and localNames what locals are called.
	reachedFuncs   map[*ir.Func]bool
	reachedGlobals map[*ir.Var]bool
	localNames     map[string]bool

	// What nothing reads is left out, with its writes, so it makes no steps or states.
	readFields  map[*ir.Field]bool
	readGlobals map[*ir.Var]bool
	// stepped holds the types whose pointers do arithmetic, and so must know their array.
	stepped map[*ir.Type]bool
	// boxed and unboxed list the types whose pointers become, or are made from, a void *.
	boxed, unboxed []*ir.Type
	// comparesUntyped is true if two void * are compared.
	comparesUntyped bool
}

func surveyFrom(roots []*ir.Func) *survey {
	s := &survey{
		reachedFuncs: map[*ir.Func]bool{}, reachedGlobals: map[*ir.Var]bool{}, localNames: map[string]bool{},
		readFields: map[*ir.Field]bool{}, readGlobals: map[*ir.Var]bool{}, stepped: map[*ir.Type]bool{ir.Int8: true},
	}
	for _, fn := range roots {
		s.function(fn)
	}
	for i := 0; i < len(s.funcs); i++ {
		for _, param := range s.funcs[i].Params {
			s.variable(param)
		}
		s.body(s.funcs[i].Body)
	}
	// A struct's address is also that of its first member.
	inner := s.unboxed
	if s.comparesUntyped {
		inner = slices.Concat(inner, s.boxed)
	}
	for _, outer := range s.boxed {
		for _, t := range inner {
			for _, field := range outer.Leading(t) {
				s.readFields[field] = true
			}
		}
	}
	return s
}

func (s *survey) function(fn *ir.Func) {
	if !s.reachedFuncs[fn] {
		s.reachedFuncs[fn] = true
		s.funcs = append(s.funcs, fn)
	}
}

func (s *survey) variable(v *ir.Var) {
	switch {
	case v.Storage == ir.Local:
		s.localNames[v.Name] = true
	case !s.reachedGlobals[v]:
		s.reachedGlobals[v] = true
		s.globals = append(s.globals, v)
		for _, assignment := range v.Init {
			s.effect(assignment)
		}
	}
}

func (s *survey) body(body []ir.Stmt) {
	for _, stmt := range body {
		switch stmt.Kind {
		case ir.Eval:
			s.effect(stmt.X)
		case ir.Declare:
			s.variable(stmt.Var)
		default:
			s.value(stmt.X)
			s.body(stmt.Body)
		}
	}
}

func (s *survey) effect(e *ir.Expr) {
	if e != nil && e.Op == ir.Builtin && destination(e) != nil {
		s.builtin(e)
		s.written(destination(e))
		s.values(e.Args[1:])
		return
	}
	s.value(e)
}

// destination is the variable or member that a builtin writes, where that is plain to see.
func destination(e *ir.Expr) *ir.Expr {
	first := e.Args[0]
	if first.Op != ir.Decay && first.Op != ir.Address {
		return nil
	}
	switch place := first.Args[0]; e.Name {
	case "strcpy", "strlcpy", "snprintf", "sprintf":
		return place
	case "memset", "memcpy", "memmove":
		// These are also used to write from one member on into the next, which may be read.
		size := e.Args[2]
		if size.Op == ir.Const && size.Value <= uint64(place.Type.Size) || size.Op != ir.Const && first.Op == ir.Decay {
			return place
		}
	}
	return nil
}

func (s *survey) values(list []*ir.Expr) {
	for _, e := range list {
		s.value(e)
	}
}

func (s *survey) value(e *ir.Expr) {
	if e == nil {
		return
	}
	switch e.Op {
	case ir.Trap:
		return
	case ir.Assign:
		s.written(e.Args[0])
		s.value(e.Args[1])
		return
	case ir.Sequence:
		for i, part := range e.Args {
			if i < len(e.Args)-1 || e.Type == ir.VoidType {
				s.effect(part)
			} else {
				s.value(part)
			}
		}
		return
	case ir.Variable, ir.Fresh:
		s.variable(e.Var)
		s.readGlobals[e.Var] = true
	case ir.Member:
		s.readFields[e.Field] = true
	case ir.Call, ir.FuncAddress:
		s.function(e.Func)
	case ir.Advance, ir.Distance:
		s.stepped[e.Args[0].Type.Elem] = true
	case ir.Compare:
		s.compare(e)
	case ir.Convert:
		s.convert(e.Args[0].Type, e.Type)
	case ir.Builtin:
		s.builtin(e)
	}
	s.body(e.Body)
	s.values(e.Args)
}

func (s *survey) written(place *ir.Expr) {
	switch place.Op {
	case ir.Variable:
		s.variable(place.Var)
	case ir.Member:
		// A union must know which member was written, and a flexible array its length.
		if of := place.Args[0]; of.Type.Kind == ir.Union || of.Type.Tail() == place.Field {
			s.value(place)
		} else {
			s.written(of)
		}
	case ir.Index:
		s.written(place.Args[0])
		s.value(place.Args[1])
	default:
		s.value(place)
	}
}

func (s *survey) compare(e *ir.Expr) {
	switch t := e.Args[0].Type; {
	case t.Kind == ir.Pointer && e.Text != "==" && e.Text != "!=":
		s.stepped[t.Elem] = true
	case (t.IsUntyped() || t.Kind == ir.Word) && e.Args[0].Op != ir.Const && e.Args[1].Op != ir.Const:
		s.comparesUntyped = true
	}
}

func (s *survey) convert(from, to *ir.Type) {
	add := func(list *[]*ir.Type, t *ir.Type) {
		if t.Kind == ir.Pointer && !t.IsUntyped() && !slices.Contains(*list, t.Elem) {
			*list = append(*list, t.Elem)
		}
	}
	add(&s.boxed, from)
	add(&s.boxed, to) // an allocation keeps the pointer that it has become
	add(&s.unboxed, to)
}

// builtin finds the pointers that a call may take past their first object.
func (s *survey) builtin(e *ir.Expr) {
	if e.Name != "memset" && e.Name != "memcpy" && e.Name != "memmove" && e.Name != "memcmp" {
		return
	}
	bytes := e.Args[2]
	for _, arg := range e.Args[:2] {
		if arg.Type.Kind != ir.Pointer || arg.Op == ir.Decay || arg.Op == ir.Address || arg.Type.Elem.Tail() != nil {
			continue
		}
		if bytes.Op != ir.Const || bytes.Value > uint64(arg.Type.Elem.Size) {
			s.stepped[arg.Type.Elem] = true
		}
	}
}

// dropped reports whether a place is in something that nothing reads.
func (s *survey) dropped(place *ir.Expr) bool {
	switch place.Op {
	case ir.Variable:
		return place.Var.Storage != ir.Local && !s.readGlobals[place.Var]
	case ir.Member:
		return !s.readFields[place.Field] || s.dropped(place.Args[0])
	case ir.Index:
		return s.dropped(place.Args[0])
	}
	return false
}
