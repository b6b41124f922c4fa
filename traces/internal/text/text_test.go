package text

import (
	"slices"
	"testing"
)

func TestClean(t *testing.T) {
	for in, want := range map[string]string{
		`plain "漢" \n`: `plain "漢" \n`, "a\nb\tc": `a\nb\tc`, "\x1b[2J": `\x1b[2J`, "\u009b\x7f": `\u009b\x7f`,
		"\xff": `\xff`, "\u202e\u2028\uffff": `\u202e\u2028\uffff`, "\ufffd": "\ufffd",
	} {
		if got := Clean(in); got != want {
			t.Errorf("Clean(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		in    string
		width int
		want  []string
	}{
		{"", 5, []string{""}},
		{"no limit at all", 0, []string{"no limit at all"}},
		{"ab cd ef", 5, []string{"ab cd", "ef"}},
		{"ab cde", 5, []string{"ab", "cde"}},
		{"slots[0].inUse", 10, []string{"slots[0]", ".inUse"}},
		{"漢字漢字漢", 5, []string{"漢字", "漢字", "漢"}},
		{"漢字", 1, []string{"漢", "字"}},
		{"e\u0301e\u0301e\u0301", 2, []string{"e\u0301e\u0301", "e\u0301"}},
	} {
		if got := Wrap(c.in, c.width); !slices.Equal(got, c.want) {
			t.Errorf("Wrap(%q, %d) = %q, want %q", c.in, c.width, got, c.want)
		}
	}
}

func TestColumns(t *testing.T) {
	got := []string{Pad("漢", 3), PadLeft("漢", 3), Pad("long", 2), Shorten("漢字漢", 5), Shorten("fits", 4)}
	if want := []string{"漢 ", " 漢", "long", "漢..", "fits"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
