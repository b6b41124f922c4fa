//go:build unix

package explain

import (
	"os"
	"testing"
	"time"

	"github.com/mc/mc/internal/postgres/confirm"
	"github.com/mc/mc/internal/postgres/confirm/confirmtest"
)

func TestLogsOfConfirm(t *testing.T) {
	for _, c := range []struct {
		scenario   string
		opts       Options
		settle     time.Duration
		want       Verdict
		conclusion string
	}{
		{"lost-wakeup", Options{}, 4 * time.Second, Violated, "no-lost-wakeup"},
		{"prepared-hang", only("parallel-apply", "shipped"), time.Second, Violated, "detected"},
		{"deadlock-two", only("parallel-apply", "shipped"), 0, Healthy, "deadlock"},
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
			wantVerdict(t, explainFile(r.Run.Log, c.opts), c.want, c.conclusion)
			wantVerdict(t, explainFile(r.Control.Log, Options{}), Healthy, "")
		})
	}
}
