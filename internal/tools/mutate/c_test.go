package mutate

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/csource"
)

func TestMistakesInC(t *testing.T) {
	const body = `LWLockAcquire(door, LW_EXCLUSIVE); Assert(r); if (r->open && /* or */ (a || b)) { LWLockRelease(door); return; } r->n++; elog(LOG, "in");`
	file := checker.File{Name: "a.c", Text: []byte("void enter(Room *r) { " + body + " LWLockRelease(door); }")}
	g := cGenerator{file: file, function: csource.Parse(file.Name, file.Text).Definitions[0]}
	g.generate()
	edited := func(kind Kind, pairs ...string) string {
		return string(kind) + " " + strings.NewReplacer(pairs...).Replace(string(file.Text))
	}
	want := []string{
		edited(ShareLock, "LW_EXCLUSIVE", "LW_SHARED"),
		edited(DropLock, "LWLockAcquire(door, LW_EXCLUSIVE)", "", "LWLockRelease(door)", ""),
		edited(Negate, "(r->open", "(!(r->open", "b))", "b)))"),
		edited(DropTest, "r->open", "1"),
		edited(DropTest, "(a || b)", "1"),
		edited(DropCall, "{ LWLockRelease(door)", "{ "),
		edited(DropWrite, "r->n++", ""),
		edited(DropCall, "LWLockRelease(door); }", "; }"),
	}
	var got []string
	for _, m := range g.mutants {
		got = append(got, string(m.Kind)+" "+string(m.Text()))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
