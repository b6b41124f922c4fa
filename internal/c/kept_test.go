package c_test

import (
	"bytes"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/mc/mc/internal/c"
)

func TestKeptUnitsTranslateAsFreshOnes(t *testing.T) {
	folder := fstest.MapFS{
		"test.c":      {Data: []byte("void out(long); int other(void); void test(void) { out(other()); }")},
		"other.c":     {Data: []byte("#include \"n.h\"\nint other(void) { return N; }")},
		"include/n.h": {Data: []byte("#define N 1")},
	}
	translate := func(kept *c.Kept) []byte {
		h, err := c.ReadHarness([]c.GoFile{{Name: "harness.go", Package: "command-line-arguments", Text: fmt.Appendf(nil, harness, []int64{})}})
		if err != nil {
			t.Fatal(err)
		}
		translation, err := c.Translate(t.Context(), c.Sources{
			FS: folder, Include: []string{"include"}, Units: [][]string{{"test.c"}, {"other.c"}}, IsHarness: func(string) bool { return false }, Kept: kept,
		}, h)
		if err != nil {
			t.Fatal(err)
		}
		return translation.Files[0].Text
	}
	kept := new(c.Kept)
	before := translate(kept)
	for _, change := range []struct{ what, file, text string }{
		{"a changed header", "include/n.h", "#define N 2"},
		{"a new header that hides it", "n.h", "#define N 3"},
		{"a changed unit", "other.c", "int other(void) { return 4; }"},
	} {
		folder[change.file] = &fstest.MapFile{Data: []byte(change.text)}
		after := translate(kept)
		if bytes.Equal(after, before) || !bytes.Equal(after, translate(nil)) {
			t.Errorf("after %s, the translation is stale:\n%s", change.what, after)
		}
		before = after
	}
}
