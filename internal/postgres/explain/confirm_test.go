//go:build unix

package explain

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/internal/postgres/confirm"
	"github.com/mc/mc/internal/postgres/confirm/confirmtest"
)

func TestLogsOfConfirm(t *testing.T) {
	for _, c := range []struct {
		scenario string
		opts     Options
		settle   time.Duration
		want     Verdict
		says     string
	}{
		{"lost-wakeup", Options{}, 0, Violated, "no-lost-wakeup"},
		{"prepared-hang", only("parallel-apply", "shipped"), time.Second, Violated, "detected"},
		{"deadlock-two", only("parallel-apply", "shipped"), 0, Healthy, "stream lock"},
		{"sync-lost-rows", Options{}, 0, Healthy, ""}, // a lost row writes no line
	} {
		t.Run(c.scenario, func(t *testing.T) {
			t.Parallel()
			build, err := confirm.FindBuild(t.Context(), confirmtest.Bindir(t, "17.5"))
			if err != nil {
				t.Fatal(err)
			}
			scenario, err := confirm.Find(c.scenario)
			if err != nil {
				t.Fatal(err)
			}
			r, err := confirm.Run(t.Context(), scenario, build, confirm.Options{User: confirmtest.User(), Keep: true})
			if r != nil {
				t.Cleanup(func() { _ = os.RemoveAll(r.Folder) })
			}
			if err != nil || r.Verdict != confirm.Reproduced {
				t.Fatalf("got %+v, %v", r, err)
			}
			explainFile := func(path string, opts Options) *Result {
				log, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				return explained(t, string(log), opts)
			}
			c.opts.Settle = c.settle
			// A trial's log may end before the next worker starts, so it is the model's verdict that is sure.
			if e := explainFile(r.Run.Log, c.opts).Shown; e == nil || e.Verdict != c.want || !strings.Contains(fmt.Sprint(e.Violates, e.Deadlock), c.says) {
				t.Errorf("got %+v; want %s and %q", e, c.want, c.says)
			}
			wantVerdict(t, explainFile(r.Control.Log, Options{}), Healthy, "")
		})
	}
}
