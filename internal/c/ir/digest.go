package ir

import (
	"crypto/sha256"
	"fmt"
	"hash"
)

// Digest identifies what a function does. It leaves out positions and the names
// of locals, so a comment or a rename does not change it.
func (f *Func) Digest() []byte {
	d := digester{hash: sha256.New(), locals: map[*Var]int{}}
	d.printf("%q", f.Type)
	for _, param := range f.Params {
		d.variable(param)
	}
	d.body(f.Body)
	return d.hash.Sum(nil)
}

type digester struct {
	hash   hash.Hash
	locals map[*Var]int
}

func (d *digester) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(d.hash, format, args...) // a hash takes everything
}

func (d *digester) variable(v *Var) {
	switch {
	case v == nil:
	case v.Storage != Local:
		d.printf("%q", v.Name)
	default:
		if d.locals[v] == 0 {
			d.locals[v] = len(d.locals) + 1
		}
		d.printf("#%d %q", d.locals[v], v.Type)
	}
}

func (d *digester) body(body []Stmt) {
	for _, s := range body {
		if s.Kind != Mark {
			d.printf("{%d %d", s.Kind, s.Label)
			d.variable(s.Var)
			d.expr(s.X)
			d.body(s.Body)
			d.printf("}")
		}
	}
}

func (d *digester) expr(e *Expr) {
	if e == nil {
		d.printf("()")
		return
	}
	d.printf("(%d %q %d %q %q", e.Op, e.Type, e.Value, e.Name, e.Text)
	d.variable(e.Var)
	switch {
	case e.Field != nil:
		d.printf("%q", e.Field.Name)
	case e.Func != nil:
		d.printf("%q", e.Func.Name)
	case e.Host != nil:
		d.printf("%q", e.Host.Go)
	}
	d.body(e.Body)
	for _, arg := range e.Args {
		d.expr(arg)
	}
	d.printf(")")
}
