package compile_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/compile"
	"github.com/mc/mc/checker/internal/load"
)

var printed = flag.String("print", "", "list the compiled form of this model's own functions")

func compiled(t *testing.T, ref string) *code.Program {
	t.Helper()
	source, err := load.Open(ref)
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := load.Load(source, false)
	if err != nil {
		t.Fatal(err)
	}
	program, err := compile.Compile(loaded)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func function(p *code.Program, name string) *code.Func {
	return p.Funcs[slices.IndexFunc(p.Funcs, func(f *code.Func) bool { return f != nil && f.Name == name })]
}

const wantListing = `func share, with 14 registers
   0  line 8    cover #0
   1  line 8    r5 = load &total
   2  line 8    r6 = quo <int> r5 r4
   3  line 9    cover #1
   4  line 9    r7 = less <int> 1 r4
   5  line 9    unless r7 -> 7
   6  line 9    jump -> 8
   7  line 9    jump -> 17
   8  line 10   ~r8 = load &total
   9  line 10   ~r9 = sub <int> r8 r6
  10  line 10   ~r10 = alloc <[1]interface {}>
  11  line 10   ~r11 = element <*[1]interface {}> r10 0
  12  line 10   ~r12 = box r9 #7
  13  line 10   ~store r11 r12
  14  line 10   ~r13 = slice <*[1]interface {}> r10 #0
  15  line 10   call Note ~"%d are left" ~r13
  16  line 10   jump -> 17
  17  line 10   return
  18  line 10   unwind
  19  line 10   return 0:0
`

func TestListing(t *testing.T) {
	if *printed != "" {
		p := compiled(t, *printed)
		for _, f := range p.Funcs[1:] {
			if f.Origin == code.Own {
				t.Log(p.Listing(f))
			}
		}
	}
	p := compiled(t, "testdata/share.go")
	if diff := cmp.Diff(wantListing, p.Listing(function(p, "share"))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestTheSanityPassNoticesDamage(t *testing.T) {
	p := compiled(t, "testdata/share.go")
	f := function(p, "share")
	for _, c := range []struct {
		op     code.Op
		damage func(*code.Instr)
		want   string
	}{
		{code.OpLoad, func(in *code.Instr) { in.Ghost = true }, "uses the result of a ghost"},
		{code.OpReturn, func(in *code.Instr) { in.Ghost = true }, "cannot be a ghost"},
		{code.OpIf, func(in *code.Instr) { in.N = 1000 }, "jumps out"},
		{code.OpQuo, func(in *code.Instr) { in.Type = nil }, "has no type"},
		{code.OpQuo, func(in *code.Instr) { in.B++ }, "A or B"},
		{code.OpQuo, func(in *code.Instr) { in.Dst = 1000 }, "result is out of range"},
		{code.OpQuo, func(in *code.Instr) { in.Args = []code.Span{{Reg: 1000, Size: 1}} }, "operand is out of range"},
		{code.OpCall, func(in *code.Instr) { in.Func = nil }, "no room"},
		{code.OpUnwind, func(in *code.Instr) { in.Op = code.OpMove }, "does not end"},
	} {
		in := &f.Code[slices.IndexFunc(f.Code, func(in code.Instr) bool { return in.Op == c.op })]
		sound := *in
		c.damage(in)
		if err := p.Check(); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "func share") {
			t.Errorf("damaged %v: got %v, want %q", c.op, err, c.want)
		}
		*in = sound
	}
}
