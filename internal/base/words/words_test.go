package words_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/dev/testenv"
)

func TestWording(t *testing.T) {
	valid := []string{"check", "gate"}
	for _, c := range [][2]string{
		{words.Count(1, "state", "states"), "1 state"},
		{words.Count(1024, "state", "states"), "1,024 states"},
		{words.Unknown("command", "chekc", valid), `unknown command "chekc" (did you mean "check"?); choose from check, gate`},
		{words.Unknown("command", "x", valid), `unknown command "x"; choose from check, gate`},
		{words.Unknown("variant", "x", nil), `unknown variant "x"; there are none`},
		{words.OneLine("a\r\nb\x1b[0m\u0085é\xff"), `a\r\nb\x1b[0m\u0085é\xff`},
		{words.OneLine("\u202e\u2028\uffff漢"), `\u202e\u2028\uffff漢`},
		{words.Unknown("property", "x", []string{"a\n::error::b"}), `unknown property "x"; choose from a\n::error::b`},
		{words.FileName("1", "../a b", "", "<c>"), "1-a-b-c"},
		{words.Markdown("a|b <i>\n*"), `a\|b \<i\>\\n\*`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestShellSplitsBackIntoTheArguments(t *testing.T) {
	args := []string{"plain", "", "log=k1 nk2", `it's "$HOME" \ * ~ #`, "two\nlines"}
	out, err := exec.Command(testenv.Program(t, "sh"), "-c", `printf '%s\0' `+words.Shell(args...)).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, args) {
		t.Errorf("got %q, %v", got, err)
	}
}
