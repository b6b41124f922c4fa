package drift

import (
	"bytes"
	_ "embed"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// sample is a lock file of version 1, which every later mc must read.
//
//go:embed testdata/version1.lock
var sample string

func TestAcceptWritesTheSample(t *testing.T) {
	old := files{"configure.ac": "AC_INIT([PostgreSQL], [16.2])", bellFile: wake}
	var text strings.Builder
	must(t, accept(t, old, accept(t, nil, Lock{})).Write(&text))
	if diff := cmp.Diff(sample, text.String()); diff != "" {
		t.Error(diff)
	}
}

func TestTheSampleStillMatchesItsTree(t *testing.T) {
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n\r\n")} {
		lock, err := ReadLock("mc.lock", []byte(text))
		must(t, err)
		if found := surveyOf(t, nil, modelFiles, lock).Compare(); found.Release != "18.3" || failures(found) != nil {
			t.Errorf("against %q: %q", found.Release, failures(found))
		}
	}
}

func TestWithKeepsOtherModelsFunctions(t *testing.T) {
	release := func(key string) Release {
		return Release{Name: "18.3", Functions: map[string]Record{key: {Absent: true}}}
	}
	before := Lock{[]Release{release("a.c:f")}}
	after := before.With(release("a.c:g"))
	if len(after.Releases) != 1 || len(after.Releases[0].Functions) != 2 || len(before.Releases[0].Functions) != 1 {
		t.Errorf("before: %v\nafter: %v", before, after)
	}
}

var badLocks = []struct{ old, new, want string }{
	{"version = 1", "", `mc.lock: not a lock file`},
	{"version = 1", "version = 2\nmore = true", "version 2 needs a newer mc"},
	{"version = 1", "version = 1\n<<<<<<< HEAD", "mc.lock:3:1: "},
	{"name = '18.3'", "nmae = '18.3'", `mc.lock:5:1: unknown key "release.nmae"`},
	{"name = '18.3'", "name = 18.3", "mc.lock:5:8: "},
	{"name = '18.3'", "name = '16.2'", "release 16.2 is recorded twice"},
	{"name = '18.3'", "name = ''", "cannot name a release"},
	{"digest = '", "digest = 'x", "release 18.3: bell.c:ring has the digest"},
	{"path = '", "path = '../", "want a plain one inside the tree"},
	{"absent = true", "absent = true, path = 'a.c'", "is absent, and so"},
	{"'bell.c:ring'", "'ring'", `"ring" is not FILE:FUNCTION`},
}

func TestBadLocksAreRefused(t *testing.T) {
	for _, test := range badLocks {
		_, err := ReadLock("mc.lock", []byte(strings.Replace(sample, test.old, test.new, 1)))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %q: error %v, want %q", test.new, err, test.want)
		}
	}
}

func FuzzReadLock(f *testing.F) {
	f.Add(sample)
	for _, test := range badLocks {
		f.Add(strings.Replace(sample, test.old, test.new, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		lock, err := ReadLock("mc.lock", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "mc.lock:") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		var written bytes.Buffer
		must(t, lock.Write(&written))
		again, err := ReadLock("written", written.Bytes())
		must(t, err)
		if diff := cmp.Diff(lock, again, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}
