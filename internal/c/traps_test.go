package c_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/internal/c"
)

const declarations = preamble + "#include <setjmp.h>\nvoid fail(void); int ignored(); int unknown(); extern int nowhere; " +
	"struct pair { int a, b; }; struct sealed { int open, shut; }; struct bits { int low : 3; }; sigjmp_buf buffer;\n"

// Each body is on one line, and is that of the function test.
func TestWhatCannotBeKnownIsATrap(t *testing.T) {
	for _, row := range []struct {
		body, want string
		values     []int64
	}{
		{body: `unknown(1);`, want: "trap test.c:12 unknown: no file that is read defines this function"},
		{body: `undeclared();`, want: "trap test.c:12 undeclared:"},
		{body: `int no = 0; if (no && unknown()) unknown(); out(no || 1 || unknown());`, want: "holds", values: []int64{1}},
		{body: `int (*f)() = unknown; out(f != 0); f();`, want: "trap test.c:12 unknown:", values: []int64{1}},
		{body: `out(nowhere);`, want: "trap test.c:12 nowhere: no file that is read defines this variable"},
		{body: `nowhere = 1;`, want: "trap test.c:12 nowhere:"},
		{body: `int n = 0; ignored(nowhere, 1.5 * n, n++); out(n);`, want: "holds", values: []int64{1}},
		{body: `ignored(unknown());`, want: "trap test.c:12 unknown:"},
		{body: `out(ignored());`, want: "trap test.c:12 ignored: it is ignored, but its result is used"},
		{body: `struct pair *p = NULL; ignored(p->b);`, want: "crash"},
		{body: `int a[2] = {0}, i = 2; ignored(a[i]);`, want: "crash"},
		{body: `int zero = 0; ignored(1 / zero);`, want: "crash"},
		{body: `struct pair *p = NULL; p->a = 1;`, want: "crash"},
		{body: `static int unread[2]; int i = 2; unread[i] = 1;`, want: "crash"},
		{body: `int a[2] = {0}; out(a[2]);`, want: "crash"},
		{body: `int a[2] = {0}, *p = a; p += 2; out(*p);`, want: "crash"},
		{body: `int a[2] = {0}, *p = a; p += 3; out(p == a);`, want: "trap test.c:12 pointer arithmetic:"},
		{body: `int a[2], b[2], *p = a; out(p - b);`, want: "trap test.c:12 pointer arithmetic:"},
		{body: `int x; if (nowhere - nowhere) x = 1; out(x);`, want: "trap test.c:12 nowhere:"},
		{body: `int x, no = 0; if (no) x = 1; out(x);`, want: "trap test.c:12 x: it is read before it has a value"},
		{body: `for (int i = 0; i < 2; i++) { int x; if (i == 0) x = 1; out(x); }`, want: "trap test.c:12 x:", values: []int64{1}},
		{body: `int n = 32; out(1 << n);`, want: "trap test.c:12 a shift:"},
		{body: `double d = 1; out(d > 0);`, want: "trap test.c:12 double:"},
		{body: `struct bits b = {0}; out(b.low);`, want: "trap test.c:12 a bit-field:"},
		{body: `__asm__("nop");`, want: "trap test.c:12 assembly:"},
		{body: `int n = 2; int a[n]; out(0);`, want: "trap test.c:12 an array of variable length:"},
		{body: `long l = 1; out(*(int *) &l);`, want: "trap test.c:12 a cast to int32 *:"},
		{body: `struct pair s = {1, 2}; out(*(int *) ((char *) &s + 4));`, want: "trap test.c:12 a cast to char *:"},
		{body: `union { int i; short s; } u = {.i = 1}; out(u.s);`, want: "trap test.c:12 s: another member of its union was written last"},
		{body: `int x; out((long) &x);`, want: "trap test.c:12 a pointer used as a number:"},
		{body: `struct pair s = {1, 2}; memset(&s, 0, 4); out(s.b);`, want: "trap test.c:12 memset:"},
		{body: `struct pair s; s.b = 2; memset(&s.a, 0, sizeof s); out(s.b);`, want: "trap test.c:12 memset:"},
		{body: `struct pair s, t = {0}; int n = 8; s.b = 2; memcpy(&s.a, &t.a, n); out(s.b);`, want: "trap test.c:12 memcpy:"},
		{body: `struct pair s; memset(&s, 1, sizeof s); out(s.b);`, want: "trap test.c:12 memset:"},
		{body: `struct pair *p = malloc(4); out(p->a);`, want: "trap test.c:12 an allocation:"},
		{body: `struct pair s = {1, 2}; void *a = &s, *b = &s.a, *c = &s.b; out(a == b); out(a == c);`, want: "holds", values: []int64{1, 0}},
		{body: `struct sealed s = {0}; out(s.open); out(s.shut);`, want: "trap test.c:12 sealed.shut:", values: []int64{0}},
		{body: `if (sigsetjmp(buffer, 0) == 0) { out(1); fail(); out(2); } else out(3);`, want: "holds", values: []int64{1, 3}},
		{body: `if (sigsetjmp(buffer, 0) == 0) return; else out(3);`, want: "trap test.c:12 return:"},
		{body: `for (;;) if (sigsetjmp(buffer, 0) == 0) break;`, want: "trap test.c:12 a jump:"},
		{body: `if (sigsetjmp(buffer, 0) != 0) out(1);`, want: "trap test.c:12 setjmp:"},
		{body: `static int a[3] = {1, 2, 3}; memmove(a + 1, a, 8); out(a[2]);`, want: "holds", values: []int64{2}},
		{body: `out(1);`, want: "crash", values: []int64{2}},
	} {
		model, _, err := link(t, map[string]string{"test.c": declarations + "void test(void) { " + row.body + " }\n"}, []string{"test.c"}, row.values)
		if err != nil {
			t.Errorf("%s: %v", row.body, err)
		} else if got := outcome(model); !strings.HasPrefix(got, row.want) {
			t.Errorf("%s\n got %s\nwant %s", row.body, got, row.want)
		}
	}
}

func TestUnitsAreLinked(t *testing.T) {
	files := map[string]string{
		"include/common.h": preamble + "struct hidden; struct hidden *make(void); int peek(struct hidden *); int replaced(int, int); int watched(int);\n" +
			"extern int total; static inline int twice(int x) { return 2 * x; }\n",
		"test.c": "#include \"common.h\"\r\nstatic int own = 1; static int helper(void) { return own; }\r\n" +
			"void test(void) { out(helper()); out(peek(make())); out(total); out(replaced(5, total++)); out(total); out(watched(twice(2))); }",
		"other.c": "#include <common.h>\nint total = 7; static int own = 2; static int helper(void) { return twice(own); }\n" +
			"struct hidden { int n; }; struct hidden *make(void) { struct hidden *h = malloc(sizeof *h); h->n = helper(); return h; }\n" +
			"int peek(struct hidden *h) { return h->n; } int replaced(int a, int b) { return 0; } int watched(int x) { return x + 1; } void spare(void) { ignored(); }",
		"glue.c": "#include \"common.h\"\nint standin_replaced(int a) { return -a; } int standin_watched(int x) { return 10 * watched(x); }",
	}
	model, translation, err := link(t, files, []string{"test.c", "other.c", "glue.c"}, []int64{1, 4, 7, -5, 8, 50})
	if err != nil {
		t.Fatal(err)
	}
	if got := outcome(model); got != "holds" {
		t.Error(got)
	}
	for name, want := range map[string]c.Use{"peek": c.Translated, "twice": c.Translated, "watched": c.Translated, "replaced": c.Replaced, "spare": c.Unreached} {
		if !slices.ContainsFunc(translation.Functions, func(f c.Function) bool { return f.Name == name && f.Use == want }) {
			t.Errorf("%s is not listed with use %d", name, want)
		}
	}
}

func TestDigestIgnoresPlacesAndLocalNames(t *testing.T) {
	digest := func(source string) string {
		_, translation, err := link(t, map[string]string{"test.c": source}, []string{"test.c"}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return string(translation.Functions[0].Digest)
	}
	base := digest("void out(long); void test(void) { int a = 1; out(a); }")
	if digest("void out(long);\n/* why */\nvoid test(void)\n{\nint b = 1;\nout(b);\n}") != base {
		t.Error("a comment and a rename change the digest")
	}
	for _, changed := range []string{"int a = 2; out(a);", "char a = 1; out(a);", "int a = 1; out(-a);"} {
		if digest("void out(long); void test(void) { "+changed+" }") == base {
			t.Errorf("%q has the same digest", changed)
		}
	}
}
