package traces_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/traces"
)

var update = flag.Bool("update", false, "rewrite the files in testdata/golden")

// assets matches what a rendering copies from the folder page.
var assets = regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>|sha256-[^']*`)

func TestGolden(t *testing.T) {
	samples := map[string]*traces.Trace{"wakeup": wakeup(), "deadlock": deadlock(), "lasso": lasso()}
	for name, trace := range samples {
		golden(t, name+".story", render(t, trace, traces.Story, traces.Options{Width: 100}))
		for _, ending := range []string{".txt", ".html", ".svg", ".mmd"} {
			f, err := traces.FormatOf(ending)
			if err != nil {
				t.Fatal(err)
			}
			golden(t, name+ending, assets.ReplaceAllString(render(t, trace, f, traces.Options{}), ""))
		}
	}
	golden(t, "wakeup-verbose.story", render(t, wakeup(), traces.Story, traces.Options{Verbose: true}))
	golden(t, "wakeup-narrow.story", render(t, wakeup(), traces.Story, traces.Options{Width: 50}))
	golden(t, "crowded.svg", assets.ReplaceAllString(render(t, crowded(), traces.SVG, traces.Options{}), ""))
	golden(t, "crowded.txt", render(t, crowded(), traces.Mail, traces.Options{}))
	golden(t, "deadlock.itf.json", render(t, deadlock(), traces.ITF, traces.Options{}))
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", "golden", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; if that is meant, run go test ./traces -update (-want +got):\n%s", path, diff)
	}
}
