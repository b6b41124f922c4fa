package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/internal/base/atomicfile"
)

func oldFile(t *testing.T) (dir, path string) {
	t.Helper()
	dir = t.TempDir()
	path = filepath.Join(dir, "file")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir, path
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %.20q (%v), want %q", got, err, want)
	}
}

func TestOldFileStaysUntilTheNewOneIsWhole(t *testing.T) {
	dir, path := oldFile(t)
	failure := errors.New("disk full")
	err := atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Repeat("new", 1<<16))
		wantText(t, path, "old") // what a crash at this moment would leave
		return errors.Join(err, failure)
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	wantText(t, path, "old")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestLinkAndPermissionsAreKept(t *testing.T) {
	dir, path := oldFile(t)
	link := filepath.Join(dir, "link")
	if err := os.Symlink("file", link); err != nil {
		t.Fatal(err)
	}
	err := atomicfile.Write(link, func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, path, "new")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is now %v, %v", info, err)
	}
}

func TestProbe(t *testing.T) {
	dir, path := oldFile(t)
	for place, want := range map[string]string{dir: "it is a folder", filepath.Join(dir, "no", "file"): "no such file"} {
		if err := atomicfile.Probe(place); err == nil || !strings.Contains(err.Error(), "cannot write "+place+": "+want) {
			t.Errorf("%s: got %v, want %q", place, err, want)
		}
	}
	if err := errors.Join(atomicfile.Probe(path), atomicfile.Probe(path+"2")); err != nil {
		t.Error(err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}
