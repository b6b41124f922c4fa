package tree_test

import (
	"strings"
	"testing"
)

// twoCommits leaves the folders old and new, and the repository that leads from one to the other.
const twoCommits = `git init -qb main repo; cd repo; mkdir src; seq 100 > src/a.c; seq 200 240 > src/b.c; echo gone > src/gone.c; printf end > src/open.c
	git add .; git commit -qm zero; cp -R . ../old; rm -rf ../old/.git
	sed -i 's/^10$/ten = é/; /^50$/d' src/a.c; git mv src/b.c src/moved.c; git rm -q src/gone.c; git commit -qam one
	sed -i 's/^ten.*/&\nagain/' src/a.c; echo 101 >> src/a.c; mkdir src/sub; echo new > src/sub/new.c; printf 'end\nmore' > src/open.c
	git add .; git commit -qm two; cp -R . ../new; rm -rf ../new/.git`

func TestPatchesAsPeopleSendThem(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, twoCommits+`; cd ..
		for d in old new; do cp -R $d shifted-$d; sed -i '1i one more\nand another' shifted-$d/src/a.c; sed -i '/^30$/,/^35$/d' shifted-$d/src/a.c; done
		cp -R old crlf; sed -i 's/$/\r/' crlf/src/a.c`)
	const diff, series = "git -C repo diff HEAD~2", "git -C repo format-patch -2 --stdout"
	const header = `printf 'From: test@example.invalid\nSubject: a patch\nContent-Type: '; `
	for name, c := range map[string]struct{ script, from, to string }{
		"git diff":         {script: diff},
		"no prefix":        {script: diff + " --no-prefix"},
		"no context":       {script: diff + " -U0"},
		"series":           {script: series},
		"attached series":  {script: series + " --attach"},
		"plain":            {script: "diff -ruN old new || true"},
		"absolute":         {script: `diff -ruN "$PWD/old" "$PWD/new" || true`},
		"CRLF":             {script: series + ` | sed 's/$/\r/'`},
		"CRLF tree":        {script: diff, from: "crlf"},
		"UTF-16":           {script: diff + " | iconv -f utf-8 -t utf-16"},
		"gzip":             {script: series + " | gzip"},
		"offsets":          {script: series, from: "shifted-old", to: "shifted-new"},
		"quoted-printable": {script: header + `printf 'text/plain\nContent-Transfer-Encoding: quoted-printable\n\n'; ` + diff + " | sed 's/=/=3D/g; s/é/=C3=A9/'"},
		"attachment": {script: header + `printf 'multipart/mixed; boundary=B\n\n--B\n\nHello.\n--B\nContent-Transfer-Encoding: base64\n\n'; ` +
			diff + " | gzip | base64; echo --B--"},
	} {
		from, to := open(t, dir, "old"), open(t, dir, "new")
		if c.from != "" {
			from = open(t, dir, c.from)
		}
		if c.to != "" {
			to = open(t, dir, c.to)
		}
		patched, err := from.Patched(name, []byte(shell(t, dir, c.script)))
		if err != nil {
			t.Error(err)
		} else if differing := changed(t, to, patched); differing != nil {
			t.Errorf("%s: %q differ from what git made", name, differing)
		}
	}
}

func TestABadPatchIsRefusedWithItsCause(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, twoCommits)
	const diff = "git -C repo diff HEAD~2 -- src/a.c"
	for script, want := range map[string]string{
		"true":                                                                  "holds no unified diff",
		"git -C repo diff -R HEAD~2 -- src/a.c":                                 "src/a.c: hunk 1, at line 7, seems to be applied already",
		diff + " | sed 's/^ 48$/ x/'":                                           "src/a.c: hunk 2, at line 47, does not match",
		diff + " | head -n 9":                                                   "it is damaged",
		diff + " | sed 's,src/a.c,src/other.c,g'":                               "src/other.c: the tree has no such file",
		diff + "; diff -c old/src/open.c new/src/open.c || true":                "not in unified form",
		"diff -ru old new || true":                                              "make the patch with diff -ruN",
		`printf '%s\n' '--- /dev/null' '+++ ../out.c' '@@ -0,0 +1 @@' +x`:       "not inside the tree",
		`printf '%s\n' '--- /dev/null' '+++ b/src/a.c' '@@ -0,0 +1 @@' +x`:      "that the tree has already",
		"cd repo; ln -s a.c src/l.c; git add src/l.c; git diff HEAD -- src/l.c": "cannot make a symbolic link",
	} {
		_, err := open(t, dir, "old").Patched("p.patch", []byte(shell(t, dir, script)))
		if err == nil || !strings.HasPrefix(err.Error(), "p.patch") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}
