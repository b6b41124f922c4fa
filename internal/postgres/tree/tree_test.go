package tree_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mc/mc/internal/dev/testenv"
	"github.com/mc/mc/internal/postgres/tree"
)

// shell runs a script in dir, with git set up to commit.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	testenv.Program(t, "git")
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	return string(out)
}

func open(t *testing.T, dir ...string) *tree.Tree {
	t.Helper()
	opened, err := tree.Open(filepath.Join(dir...))
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

func changed(t *testing.T, before, after *tree.Tree) []string {
	t.Helper()
	names, err := tree.Changed(t.Context(), before, after, func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestNothingLeadsOutOfATree(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, `echo outside > other.h; mkdir -p top/src; cd top; echo inside > src/a.h
		ln -s a.h src/near.h; ln -s ../../other.h src/up.h; ln -s "$(dirname "$PWD")/other.h" src/far.h
		ln -s .. src/round; ln -s ../.. src/parent; ln -s loop.h src/loop.h
		git init -q; git add .; git commit -qm one
		ln -s "$PWD/src/a.h" src/built.h; mkfifo src/pipe.h`)
	committed, err := tree.Revision(filepath.Join(dir, "top"), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	onDisk := open(t, dir, "top")
	for _, files := range []*tree.Tree{onDisk, committed, committed.With("new/b.h", nil)} {
		for _, name := range []string{"src/up.h", "src/far.h", "src/parent/other.h", "../other.h", dir + "/other.h", "src/loop.h", "src/pipe.h"} {
			if text, err := fs.ReadFile(files, name); err == nil {
				t.Errorf("%s: read %q from %s", files.Name, text, name)
			}
		}
		if err := fstest.TestFS(files, "src/a.h", "src/near.h"); err != nil {
			t.Errorf("%s: %v", files.Name, err)
		}
	}
	if text, err := fs.ReadFile(onDisk, "src/built.h"); string(text) != "inside\n" {
		t.Errorf("a build's own link gives %q, %v", text, err)
	}
}

func TestRevisions(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, `git init -qb main origin; cd origin; mkdir pg
		commit() { echo $1 > pg/v; git add .; git commit -qm $1; }
		commit 1; git tag -am first first; commit 2
		git branch "$(git rev-parse HEAD | cut -c1-4)" HEAD^; git rev-parse HEAD | cut -c1-4 > ../digits
		git clone -q . ../clone; commit 3; git gc -q; git clone -q --shared . ../packed
		cd ../clone; commit mine; git fetch -q
		git worktree add -qb side --track ../linked main; git clone -q --shared . ../shared; git clone -q --depth 1 "file://$PWD" ../shallow
		git clone -q . ../sparse; git -C ../sparse sparse-checkout set pg
		git config core.fsmonitor 'touch ran'; cd ../linked; commit side`)
	digits := strings.TrimSpace(shell(t, dir, "cat digits"))
	const listing = "find . -type f -exec cksum {} + | sort"
	before := shell(t, dir, listing)
	for _, c := range []struct{ folder, revision, want string }{
		{"origin", "", "3"}, {"origin", "first", "1"}, {"origin", "HEAD~2", "1"}, {"origin", "@^", "2"}, {"origin", digits, "1"},
		{"clone", "", "2"}, {"clone", "@{u}", "3"}, {"clone", "origin/main~1", "2"}, {"linked", "", "mine"}, {"linked", "HEAD", "side"},
		{"shared", "HEAD^", "2"}, {"packed", "HEAD^", "2"}, {"shallow", "", "mine"}, {"sparse", "HEAD^", "2"},
		{"shallow", "HEAD^", "has no revision HEAD^"}, {"origin", "mian", "has no revision mian"}, {"origin", "@{u}", "no upstream"},
		{"origin", "HEAD@{1}", "cannot read the revision"}, {"origin", "first..main", "cannot read the revision"},
	} {
		files, err := tree.Revision(filepath.Join(dir, c.folder, "pg"), c.revision)
		var text []byte
		if err == nil {
			text, err = fs.ReadFile(files, "v")
		}
		if err != nil && (len(c.want) < 5 || !strings.Contains(err.Error(), c.want)) || err == nil && string(text) != c.want+"\n" {
			t.Errorf("%s at %q: got %q, %v; want %s", c.folder, c.revision, text, err, c.want)
		}
	}
	if after := shell(t, dir, listing); after != before {
		t.Errorf("the repositories have been written to:\n%s", after)
	}
}

func TestChangedLeavesOutLineEndsAndWhatABuildMade(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, `git init -q new; cd new; mkdir src; for f in same crlf edited gone forced; do echo $f > src/$f.c; done
		printf '/made.c\nforced.c\n' > src/.gitignore; git add -f .; git commit -qm one; git worktree add -q ../old
		printf 'crlf\r\n' > src/crlf.c; echo x > src/edited.c; rm src/gone.c; touch src/added.c src/made.c; echo x > src/forced.c
		mkdir build; echo '*' > build/.gitignore; touch build/config.h`)
	committed, err := tree.Revision(filepath.Join(dir, "new"), "")
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"src/added.c", "src/edited.c", "src/forced.c", "src/gone.c"}
	for _, base := range []*tree.Tree{committed, open(t, dir, "old")} {
		if got := changed(t, base, open(t, dir, "new")); !slices.Equal(got, want) {
			t.Errorf("against %s: got %q, want %q", base.Name, got, want)
		}
	}
}
