package confirm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// longestFolder leaves room for "/.s.PGSQL.5432" in the shortest sun_path, 104 bytes.
const longestFolder = 89

// A lab is a temporary folder with a fresh cluster, of which each server is a
// copy. Only its owner can reach the sockets in it.
type lab struct {
	build   Build
	account *account
	dir     string
}

func openLab(ctx context.Context, build Build, user string) (*lab, error) {
	if !supported {
		return nil, errors.New("real servers can be steered only on Unix systems")
	}
	account, err := findAccount(user)
	if err != nil {
		return nil, err
	}
	forgetClusters()
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "mc-confirm-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder (TMPDIR chooses where): %w", err)
	}
	l := &lab{build, account, dir}
	if err := l.furnish(ctx); err != nil {
		return nil, errors.Join(err, l.remove())
	}
	return l, nil
}

// forgetClusters clears PGHOST, PGDATA, PGSERVICE and the like. pgx, initdb and
// the subscriber's own libpq all read them, and they point at real clusters.
func forgetClusters() {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "PG") {
			_ = os.Unsetenv(name) // fails only for a malformed name
		}
	}
}

func (l *lab) furnish(ctx context.Context) error {
	switch {
	case len(l.dir) > longestFolder:
		return fmt.Errorf("%s is too long a path for a Unix socket; set TMPDIR to a shorter one", l.dir)
	case strings.Contains(l.dir, ","):
		return fmt.Errorf("libpq cannot reach a socket in %s, which has a comma; set TMPDIR to another folder", l.dir)
	}
	if l.account != nil {
		if err := os.Chown(l.dir, l.account.uid, l.account.gid); err != nil {
			return err
		}
	}
	return l.run(ctx, l.build.program("initdb"), "--pgdata", l.path("template"), "--username", "postgres",
		"--auth", "trust", "--no-locale", "--encoding", "UTF8", "--no-sync", "--wal-segsize", "1",
		"--set", "shared_buffers=16MB", "--set", "max_connections=20")
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = l.dir
	cmd.Env = append(os.Environ(), "LC_ALL=C", "HOME="+l.dir)
	cmd.SysProcAttr = childAttributes(l.account)
	return cmd
}

// run runs a program to its end, as the servers' account.
func (l *lab) run(ctx context.Context, program string, args ...string) error {
	cmd := l.command(ctx, program, args...)
	// Interrupted, initdb lets its child finish and free its shared memory.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = patience
	out, err := cmd.CombinedOutput()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, os.ErrPermission):
		return fmt.Errorf("the servers' account must be able to run %s and to enter %s: %w", program, l.dir, err)
	case err != nil:
		return fmt.Errorf("%s failed: %w: %s", program, err, lastLine(out))
	}
	return nil
}

func (l *lab) remove() error { return os.RemoveAll(l.dir) }
