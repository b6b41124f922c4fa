//go:build unix

package confirm

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mc/mc/internal/postgres/confirm/confirmtest"
)

func build(t *testing.T, version string) Build {
	t.Helper()
	b, err := FindBuild(t.Context(), confirmtest.Bindir(t, version))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func scenario(t *testing.T, name string) *Scenario {
	t.Helper()
	s, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyACleanControlCounts(t *testing.T) {
	for _, c := range [][3]Verdict{
		{Reproduced, NotReproduced, Reproduced},
		{NotReproduced, NotReproduced, NotReproduced},
		{Reproduced, Reproduced, CouldNotTell},
		{NotReproduced, CouldNotTell, CouldNotTell},
		{CouldNotTell, "", CouldNotTell},
	} {
		if got, _ := judge(Trial{Verdict: c[0]}, Trial{Verdict: c[1]}); got != c[2] {
			t.Errorf("trial %q with control %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func fakeBuild(t *testing.T, version string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"postgres", "initdb"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho '"+version+"'\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestUnusableBuilds(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for bindir, want := range map[string]string{
		"":          "--bindir",
		t.TempDir(): "has no program postgres",
		fakeBuild(t, "postgres (PostgreSQL) 15.18"): "15.18 in",
		fakeBuild(t, "hello"):                       "is not PostgreSQL",
	} {
		if _, err := FindBuild(t.Context(), bindir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", bindir, err, want)
		}
	}
	if b, err := FindBuild(t.Context(), fakeBuild(t, "postgres (PostgreSQL) 19devel")); err != nil || b.Version != "19devel" {
		t.Errorf("a development build gives %v, %v", b, err)
	}
}

func TestAccounts(t *testing.T) {
	if _, err := findAccount(""); (err != nil) != (os.Geteuid() == 0) {
		t.Errorf("with no --user, as user %d: %v", os.Geteuid(), err)
	}
	for _, name := range []string{"root", "no-such-account"} {
		if _, err := findAccount(name); err == nil {
			t.Errorf("--user %s is accepted", name)
		}
	}
}

// The model's half of each scenario needs no server.
func TestModelsTellVariantsApart(t *testing.T) {
	for _, c := range []struct {
		scenario     string
		violated     bool
		like, unlike string
	}{
		{"lost-wakeup", true, "original", "restore-latch"},
		{"lost-wakeup", false, "restore-latch", "original"},
		{"deadlock-two", false, "shipped", "no-locks"},
		{"sync-stall", true, "no-reuse", "pool-poll"},
	} {
		m, err := consult(t.Context(), scenario(t, c.scenario), Reproduced, finding{violated: c.violated})
		if err != nil || m.Trace == nil || !slices.Contains(m.Like, c.like) || !slices.Contains(m.Unlike, c.unlike) {
			t.Errorf("%+v: like %v, unlike %v, error %v", c, m.Like, m.Unlike, err)
		}
	}
}

func TestLostWakeupIsFixedIn17_6(t *testing.T) {
	t.Parallel()
	for version, want := range map[string]Verdict{"17.5": Reproduced, "17.6": NotReproduced} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			r, err := Run(t.Context(), scenario(t, "lost-wakeup"), build(t, version), Options{User: confirmtest.User()})
			if err != nil {
				t.Fatal(err)
			}
			if r.Verdict != want || slices.Contains(r.Model.Like, "original") != (want == Reproduced) {
				t.Errorf("%s: %s\n%s", r.Verdict, r.Reason, r.Story(100))
			}
			wantEveryCueAnswered(t, r)
		})
	}
}

func TestFaultsOfEveryRelease(t *testing.T) {
	t.Parallel()
	for _, s := range scenarios[1:] {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			r, err := Run(t.Context(), s, build(t, "17.6"), Options{User: confirmtest.User()})
			if err != nil {
				t.Fatal(err)
			}
			if r.Verdict != Reproduced || !slices.Contains(r.Model.Like, s.variant) {
				t.Fatalf("%s: %s\n%s", r.Verdict, r.Reason, r.Story(100))
			}
			wantEveryCueAnswered(t, r)
		})
	}
}

// wantEveryCueAnswered checks that each cue of the recipe finds a step of the model.
// The servers may take those steps in another order than the shortest run does.
func wantEveryCueAnswered(t *testing.T, r *Result) {
	t.Helper()
	told := notesOf(r.Model.Trace)
	for _, step := range r.Run.Steps {
		if step.cue != noCue && step.cue.find(told) < 0 {
			t.Errorf("no step of the model answers the cue %q of %q:\n%s", step.cue, step.Text, r.Story(100))
		}
	}
}

// An interrupt at the worst moment: a worker is paused.
func TestInterruptLeavesNothingBehind(t *testing.T) {
	b := build(t, "17.6")
	t.Setenv("PGSERVICE", "no-such-service")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var folder string
	var pids []int
	s := *scenario(t, "sync-stall")
	s.recipe = func(tr *trial) finding {
		apply, sync := tr.reachCatchup()
		folder, pids = tr.subscriber.socketDir, []int{apply, sync, tr.subscriber.postmaster.Pid, tr.publisher.postmaster.Pid}
		if tr.err != nil {
			t.Error(tr.err)
		}
		stranger := ask[int](tr, tr.pub, "SELECT pg_backend_pid()")
		if err := tr.subscriber.pause(stranger); err == nil || !strings.Contains(err.Error(), strconv.Itoa(stranger)) {
			t.Errorf("pausing the other server's backend gives %v", err)
		}
		interrupt()
		tr.await("nothing", func() bool { return false })
		return finding{}
	}
	r, err := Run(ctx, &s, b, Options{User: confirmtest.User()})
	if err != nil || r.Verdict != CouldNotTell || r.Reason != "interrupted" {
		t.Fatalf("got %+v, %v", r, err)
	}
	if _, err := os.Stat(folder); folder == "" || !os.IsNotExist(err) {
		t.Errorf("the folder %q is still there: %v", folder, err)
	}
	for _, pid := range pids {
		if _, err := parentOf(pid); err == nil {
			t.Errorf("process %d is still there", pid)
		}
	}
}
