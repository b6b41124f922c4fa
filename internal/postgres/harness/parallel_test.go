package harness_test

import (
	"slices"
	"strings"
	"testing"
)

// A log is written with commas here, since spaces part the parameters.
func TestParallelApplyInEachRelease(t *testing.T) {
	const hang = "detected progress never-stuck deadlock"
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			lost := "once"
			if release == "18.3" || release == "19devel" {
				lost = ""
			}
			model := load(t, "parallel-apply", release).Model
			for params, want := range map[string]string{
				"log=s1,c1":               "",
				"log=k1,nk2,c1 workers=1": "",
				"log=s1,s2,s1,s1,r1,s3,a2,p3,c1,cp3 workers=0":           "",
				"log=s1,s1,r1,s1,p1,s2,p2,cp1,rp2 workers=1":             "",
				"log=k1,p1,k2,a2,cp1 workers=1 queue-cap=9":              hang,
				"log=k1,p1,k2,a2,cp1 workers=0":                          "",
				"log=s1,s1,s1,s1,r1,rr1,c1 workers=1 queue-cap=9 fail=1": "",
				"log=s1,c1 workers=1 queue-cap=9 errors=1":               lost,
				"log=s1,c1 workers=1 queue-cap=9 exits=1 victim=leader":  "no-orphan",
				"log=s1,c1 queue-cap=9 exits=1 victim=worker":            hang,
				"log=k1,nk2,c1 workers=1 spin=true":                      "no-spin",
			} {
				got := slices.DeleteFunc(violated(check(t, model, params, false)), func(name string) bool { return want == hang && name == "no-orphan" })
				if strings.Join(got, " ") != want {
					t.Errorf("%s: violated %v, want %q", params, got, want)
				}
			}
		})
	}
}

func TestTwoParallelWorkersThatCollideAreDetected(t *testing.T) {
	if got := violated(check(t, load(t, "parallel-apply", "18.3").Model, "log=k1,k2,c2,c1", false)); got != nil {
		t.Errorf("violated: %v", got)
	}
}

func TestTheWholeSubscriberLosesAWakeupOnlyBeforeItsFix(t *testing.T) {
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			var want []string
			if release == "16.2" || release == "17.5" {
				want = []string{"no-lost-wakeup"}
			}
			model := load(t, "subscriber", release).Model
			if got := violated(check(t, model, "log=n1 tables=0 subs=2 workers=0", false)); !slices.Equal(got, want) {
				t.Errorf("violated: %v, want %v", got, want)
			}
			if got := violated(check(t, model, "log=s1,c1 tables=0", false)); got != nil {
				t.Errorf("with one subscription, violated: %v", got)
			}
		})
	}
}
