package csource

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var definitions = []struct{ name, source, want string }{
	{"plain", "static int\nring(int n)\n{\n\treturn n;\n}\nvoid rest(void) {}", "ring:2 rest:6"},
	{"prototype", "void ring(void);\nvoid\nring(void)\n{\n}", "ring:3"},
	{"types and tables", "struct bell { int n; };\nint sizes[] = { f(1) };\nbell b = (bell) { 1 };\nenum { A } e;\nint ring(void) {}", "ring:5"},
	{"attribute", "pg_attribute_printf(1, 2) static void\nring(char *f, ...) {}", "ring:2"},
	{"macro call before", "DECLARE(bell)\nvoid\nring(void) {}", "ring:3"},
	{"function parameter", "void ring(void (*done) (int)) {}", "ring:1"},
	{"function result", "void (*ring(int n)) (void) {}", "ring:1"},
	{"braces in text", "void ring(void) { f(\"}\\\"}\", '}', '\\''); /* } */ // }\n}\nvoid rest(void) {}", "ring:1 rest:3"},
	{"spliced comment", "// a \\\nvoid hidden(void) {}\nvoid ring(void) {}", "ring:3"},
	{"macros", "#define RING(b) \\\n\tdo { b++; } while (0)\n#define SIZE (4)\n#define OPEN {\nvoid rest(void) {}", "RING:1 rest:5"},
	{"a brace in each branch", "void ring(void) {\n#if A\nif (a) {\n#elif B\nif (b) {\n#else\nif (c) {\n#endif\n}\n}\nvoid rest(void) {}", "ring:1 rest:11"},
	{"a head in each branch", "#ifdef A\nvoid ring(int a) {\n#else\nvoid ring(void) {\n#endif\n}\nvoid rest(void) {}", "ring:2 rest:7"},
	{"a function in each branch", "#ifdef A\nvoid ring(void) {}\n#else\nvoid rest(void) {}\n#endif", "ring:2 rest:4"},
	{"dead code", "#if 0\nvoid old(void) { isn't\n#else\nvoid ring(void) {}\n#endif", "ring:4"},
	{"apostrophe", "#error can't\nvoid ring(void) {}", "ring:2"},
	{"C linkage", "extern \"C\" {\nstatic inline void ring(void) {}\n}\nvoid rest(void) {}", "ring:2 rest:4"},
	{"CRLF and a BOM", "\ufeff#define A \\\r\n 1\r\nvoid\r\nring(void)\r\n{\r\n}\r\n", "ring:4"},
	{"cut short", "void ring(void) {}\nvoid rest(void) { /* to", "ring:1"},
}

func TestFunctions(t *testing.T) {
	for _, test := range definitions {
		var got []string
		for _, f := range Functions([]byte(test.source)) {
			got = append(got, fmt.Sprintf("%s:%d", f.Name, f.Line))
		}
		if got := strings.Join(got, " "); got != test.want {
			t.Errorf("%s: found %q, want %q", test.name, got, test.want)
		}
	}
}

const bell = "static void\nring(Bell *b)\n{\n\tif (b->n++ > 1e+3)\n\t\tsay(\"a b\");\n#ifdef LOUD\n\tshout();\n#endif\n}\n"

func digest(t *testing.T, source string) string {
	t.Helper()
	functions := Functions([]byte(source))
	if len(functions) != 1 {
		t.Fatalf("found %d functions in %q", len(functions), source)
	}
	return functions[0].Digest()
}

func TestDigestIsWhatLockFilesHold(t *testing.T) {
	if got, want := digest(t, bell), "22884b286aef16296b27c629"; got != want {
		t.Errorf("digest is %s, want %s", got, want)
	}
}

func TestDigestSeesTokensOnly(t *testing.T) {
	for _, test := range []struct {
		old, new string
		same     bool
	}{
		{"\n", "\r\n", true},
		{"\t", "    ", true},
		{"void\n", "void /* why */ ", true},
		{"{\n", "{ // why\n\n", true},
		{"shout", "sho\\\nut", true},
		{"#ifdef", " #  ifdef", true},
		{"static", "#include \"bell.h\"\nint other;\nstatic", true},
		{"ring", "toll", true},
		{"static", "", false},
		{"Bell *b", "Bell b", false},
		{"++ >", "+ + >", false},
		{"1e+3", "1e + 3", false},
		{"a b", "a  b", false},
		{"a b", "a /**/b", false},
		{"LOUD", "QUIET", false},
		{"LOUD\n", "LOUD ", false},
		{"#endif\n}\n", "#endif\n}\n#ifdef B\nvoid ring(void) {}\n#endif\n", false},
	} {
		edited := strings.ReplaceAll(bell, test.old, test.new)
		if same := digest(t, edited) == digest(t, bell); same != test.same || edited == bell {
			t.Errorf("with %q for %q the digest is the same: %v, want %v", test.new, test.old, same, test.same)
		}
	}
}

func TestCalls(t *testing.T) {
	f := Functions([]byte("void ring(void)\n{\n/* a() */ say(\"b()\", c);\nd ();\nd();\n}"))[0]
	got := map[string]int{}
	for _, name := range []string{"ring", "a", "b", "c", "d", "say"} {
		got[name] = f.Calls(name)
	}
	if diff := cmp.Diff(map[string]int{"ring": 0, "a": 0, "b": 0, "c": 0, "d": 4, "say": 3}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzFunctions(f *testing.F) {
	for _, test := range definitions {
		f.Add(test.source)
	}
	digests := func(source string) (all []string) {
		for _, function := range Functions([]byte(source)) {
			all = append(all, function.Name+" "+function.Digest())
		}
		return all
	}
	f.Fuzz(func(t *testing.T, source string) {
		lines := strings.Count(source, "\n") + 1
		for _, function := range Functions([]byte(source)) {
			if function.Name == "" || function.Line < 1 || function.Line > lines {
				t.Fatalf("function %q on line %d of %d", function.Name, function.Line, lines)
			}
		}
		resaved := "/* a comment */\n" + strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\n", "\r\n")
		if !slices.Equal(digests(source), digests(resaved)) {
			t.Fatalf("a comment and CRLF change %v to %v", digests(source), digests(resaved))
		}
	})
}
