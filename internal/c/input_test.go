package c_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestBadInputIsAnErrorWithItsPlace(t *testing.T) {
	doubling := "#define M0 1+1\n"
	for i := 1; i <= 40; i++ {
		doubling += fmt.Sprintf("#define M%d M%d+M%[2]d\n", i, i-1)
	}
	for name, row := range map[string]struct{ source, want string }{
		"syntax":          {"\nvoid test(void) { out(1) }", "test.c:2:"},
		"undefined name":  {"\n\nvoid test(void) { out(nothing); }", "test.c:3:23: undefined: nothing"},
		"missing header":  {`#include "absent.h"`, "test.c:1:10: include file not found"},
		"outside":         {`#include "../../../../../../etc/passwd"`, "include file not found"},
		"absolute":        {`#include "/etc/passwd"`, "include file not found"},
		"endless include": {`#include "self.h"`, "the #include of self.h never ends"},
		"endless macro":   {doubling + "int x = M40;", "test.c:42:"},
		"brackets":        {"int x = " + strings.Repeat("(", 100_000), "test.c:1: this cannot be read as C: it is nested too deeply"},
		"operators":       {"int x = " + strings.Repeat("!", 2_000_000) + "1;", "nested too deeply"},
		"error directive": {"#error no\n", "test.c:1:"},
		"open comment":    {"/* void test(void) {}", "test.c:"},
		"twice":           {"void test(void) {}\nvoid test(void) {}", "test.c:2"},
		"stand-in":        {"void standin_out(long n) {}", "test.c:1: only a harness may define standin_out"},
		"binary":          {"\x7fELF\x00\x01\xff", "test.c:1:"},
	} {
		_, _, err := link(t, map[string]string{"test.c": row.source, "self.h": "#include \"self.h\"\n#include \"self.h\"\n"}, []string{"test.c"}, nil)
		if err == nil || !strings.Contains(err.Error(), row.want) || strings.Contains(err.Error(), ".go:") || len(err.Error()) > 1000 {
			t.Errorf("%s: got %.300v, want %s", name, err, row.want)
		}
	}
}

func TestLineDirectivesCannotMoveCode(t *testing.T) {
	model, _, err := link(t, map[string]string{"test.c": "#line 70 \"else.c\"\n# 90\nvoid test(void) { unknown(); }"}, []string{"test.c"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := outcome(model); !strings.HasPrefix(got, "trap test.c:3 ") {
		t.Error(got)
	}
}

// Any text gives a model or an error. What the parser accepts must also become Go that compiles.
func FuzzTranslate(f *testing.F) {
	f.Add("enum e { A, B }; static int n[2][2] = {{1}, [1][1] = B}; void test(void) { long (*p)(long) = 0; for (int i = 0; i < 2; i++) n[i][0] <<= i; do out(p ? p(1) : **n); while (0); }")
	f.Add("struct s { int n; short a[]; }; void test(void) { struct s *p = malloc(8); memset(p, 0, 8); uintptr_t w = (uintptr_t) p; out(({ p->a[1]++; w != 0; })); }")
	f.Add("struct s { int a; union { long l; char *p; }; }; void test(void) { struct s v = {1, {2}}; switch (v.a) { case 1: out(v.l); } }")
	f.Add("int f(int *p, int n) { while (n--) *p++ += n ? 1 : -1; return *p; } void test(void) { int a[3] = {0}; out(f(a, 2)); }")
	f.Add("void test(void) { char b[4]; void *p = b; if (sigsetjmp(0, 0) == 0) { strcpy(p, \"a\"); } else goto end; end: ignored(b); }")
	f.Fuzz(func(t *testing.T, source string) {
		_, _, err := link(t, map[string]string{"test.c": preamble + source}, []string{"test.c"}, nil)
		if err != nil && (strings.Contains(err.Error(), "runtime error") && !strings.Contains(err.Error(), "the C parser gave up") || strings.Contains(err.Error(), "support.go")) {
			t.Error(err)
		}
	})
}
