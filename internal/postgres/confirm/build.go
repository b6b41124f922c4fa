package confirm

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// oldestMajor is the first release with parallel apply.
const oldestMajor = 16

// Build is an installed PostgreSQL.
type Build struct {
	Bindir  string `json:"bindir"`
	Version string `json:"version"`
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) ((\d+)\S*)`)

// FindBuild checks that bindir holds a server that is new enough. An empty
// bindir means the one that pg_config names.
func FindBuild(ctx context.Context, bindir string) (Build, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if bindir == "" {
		out, err := exec.CommandContext(ctx, "pg_config", "--bindir").Output()
		if err != nil {
			return Build{}, fmt.Errorf("no PostgreSQL build found; name its bin folder with --bindir (pg_config --bindir: %w)", err)
		}
		bindir = strings.TrimSpace(string(out))
	}
	bindir, err := filepath.Abs(bindir)
	if err != nil {
		return Build{}, err
	}
	b := Build{Bindir: bindir}
	for _, name := range []string{"postgres", "initdb"} {
		if _, err := exec.LookPath(b.program(name)); err != nil {
			return Build{}, b.lacks(name)
		}
	}
	out, err := exec.CommandContext(ctx, b.program("postgres"), "--version").CombinedOutput()
	if err != nil {
		return Build{}, fmt.Errorf("%s does not run: %w: %s", b.program("postgres"), err, lastLine(out))
	}
	found := versionLine.FindStringSubmatch(string(out))
	if found == nil {
		return Build{}, fmt.Errorf("%s is not PostgreSQL: --version prints %q", b.program("postgres"), lastLine(out))
	}
	b.Version = found[1]
	if major, _ := strconv.Atoi(found[2]); major < oldestMajor {
		return Build{}, fmt.Errorf("PostgreSQL %s in %s is too old: the scenarios need %d or later; name another build with --bindir", b.Version, bindir, oldestMajor)
	}
	return b, nil
}

func (b Build) lacks(program string) error {
	err := fmt.Errorf("no PostgreSQL server in %s: it has no program %s", b.Bindir, program)
	inner := Build{Bindir: filepath.Join(b.Bindir, "bin")}
	if _, missing := exec.LookPath(inner.program(program)); missing == nil {
		return fmt.Errorf("%w (did you mean %s?)", err, inner.Bindir)
	}
	return err
}

func (b Build) program(name string) string { return filepath.Join(b.Bindir, name) }

func lastLine(out []byte) string {
	text := strings.TrimSpace(string(out))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
