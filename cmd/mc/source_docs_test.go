package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mc/mc/internal/dev/testenv"
)

// runPage runs a page's blocks as TestDocs does, in the folder that the shell script setUp has filled.
func runPage(t *testing.T, page, setUp string, env ...string) {
	params := scriptParams(t)
	params.Dir = t.TempDir()
	params.Cmds["shows"], params.Cmds["patch"] = shows, applyPatch
	script := string(scriptOf("```console\n$ " + setUp + "\n```\n" + page))
	if strings.Count(script, "\nexits ") < 2 {
		t.Fatal("the page has no command to run")
	}
	for _, setting := range env {
		script = "env " + setting + "\n" + script
	}
	writeTestFile(t, filepath.Join(params.Dir, "page.txtar"), script)
	testscript.Run(t, params)
}

func readPage(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("..", "..", filepath.FromSlash(name)))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheExtensionExample(t *testing.T) {
	build := filepath.Join(os.Getenv("MC_TEST_POSTGRES"), "17.6")
	if _, err := os.Stat(filepath.Join(build, "include", "server")); err != nil {
		testenv.Missing(t, "the server headers of PostgreSQL 17.6, under MC_TEST_POSTGRES")
	}
	testenv.Program(t, "patch")
	testenv.Program(t, "gcc")
	// It is a real extension, so a compiler must take it too.
	const setUp = `cp -R "$REPO"/examples/extension/* . && gcc -Wall -Werror -fsyntax-only -I"$(pg_config --includedir-server)" -I"$(pg_config --includedir)" courier.c`
	runPage(t, readPage(t, "examples/extension/README.md"), setUp, "PATH="+filepath.Join(build, "bin")+":$PATH")
}

// TestPagesOnARealTree runs the blocks marked "shell", which need a checkout of PostgreSQL 18 named
// postgres, or a tree of 16 named pg16.
func TestPagesOnARealTree(t *testing.T) {
	tree := testenv.SourceTree(t, "18.3")
	testenv.Program(t, "git")
	const setUp = `ln -s "$TREE"/../16.2 pg16 && mkdir -p postgres/src && cp "$TREE"/configure.ac postgres && cp -R "$TREE"/src/include "$TREE"/src/backend postgres/src && ` +
		`chmod -R u+w postgres && cd postgres && git init -q && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm base && ` +
		`sed -i '/^WaitForReplicationWorkerAttach/,/^}/ s/SetLatch(MyLatch)//' src/backend/replication/logical/launcher.c && git diff > ../tidy.patch && git checkout -q .`
	cache := cmp.Or(os.Getenv("MC_CACHE"), t.TempDir())
	for _, name := range []string{"docs/tutorial.md", "docs/source.md", "docs/review.md", "docs/drift.md"} {
		t.Run(name, func(t *testing.T) {
			blocks := regexp.MustCompile("(?ms)^```shell\n.*?^```$").FindAllString(readPage(t, name), -1)
			runPage(t, strings.ReplaceAll(strings.Join(blocks, "\n"), "```shell", "```console"), setUp, "TREE="+tree, "MC_CACHE="+cache)
		})
	}
}
