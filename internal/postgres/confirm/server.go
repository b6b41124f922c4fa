package confirm

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

var commonSettings = []string{
	"listen_addresses=", "fsync=off", "autovacuum=off", "max_prepared_transactions=2",
	"log_line_prefix=%m [%p] %b ", "log_statement=ddl", "log_lock_waits=on",
}

// A server is a postmaster that is a child of mc.
type server struct {
	socketDir  string
	port       int // only names the socket
	log        string
	postmaster *os.Process
	exited     chan struct{}
	sessions   []*pgx.Conn
	paused     map[int]*os.Process
}

// start runs a copy of the lab's cluster in the folder name, and logs to name.log.
func (l *lab) start(ctx context.Context, name string, port int, settings []string) (*server, error) {
	if err := l.run(ctx, "cp", "-Rp", l.path("template"), l.path(name)); err != nil {
		return nil, err
	}
	s := &server{socketDir: l.dir, port: port, log: l.path(name + ".log"), exited: make(chan struct{}), paused: map[int]*os.Process{}}
	log, err := os.OpenFile(s.log, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }() // the server has its own descriptor

	args := []string{"-D", l.path(name), "-p", strconv.Itoa(port), "-k", `"` + strings.ReplaceAll(l.dir, `"`, `""`) + `"`}
	for _, setting := range slices.Concat(commonSettings, settings) {
		args = append(args, "-c", setting)
	}
	cmd := l.command(context.WithoutCancel(ctx), l.build.program("postgres"), args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s.postmaster = cmd.Process
	go func() {
		_ = cmd.Wait() // the log says why
		close(s.exited)
	}()
	return s, nil
}

func (s *server) conninfo() string {
	host := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(s.socketDir)
	return fmt.Sprintf("host='%s' port=%d user=postgres dbname=postgres sslmode=disable", host, s.port)
}

// connect opens a session, once the server accepts one.
func (s *server) connect(ctx context.Context) (*pgx.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		conn, err := pgx.Connect(ctx, s.conninfo())
		if err == nil {
			s.sessions = append(s.sessions, conn)
			return conn, nil
		}
		select {
		case <-s.exited:
			log, _ := os.ReadFile(s.log)
			return nil, fmt.Errorf("the server stopped: %s", lastLine(log))
		case <-ctx.Done():
			return nil, err
		case <-time.After(pollInterval):
		}
	}
}

// pause stops a process, but only this postmaster or a child of it.
func (s *server) pause(pid int) error {
	// The handle comes first: where it is a pidfd, it cannot pass to another process after the test.
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	if parent, err := parentOf(pid); err != nil || parent != s.postmaster.Pid && pid != s.postmaster.Pid {
		return fmt.Errorf("process %d is not one of the throwaway server's", pid)
	}
	s.paused[pid] = process
	return process.Signal(pauseSignal)
}

func (s *server) resume(pid int) error {
	process, ok := s.paused[pid]
	if !ok {
		return fmt.Errorf("process %d was not paused", pid)
	}
	delete(s.paused, pid)
	return process.Signal(resumeSignal)
}

// stop is an immediate shutdown, which frees the shared memory and adds no
// worker's exit to the log. Errors only mean that a process has already gone.
func (s *server) stop() {
	_ = s.postmaster.Signal(syscall.SIGQUIT)
	for pid := range s.paused {
		_ = s.resume(pid)
	}
	select {
	case <-s.exited:
	case <-time.After(patience):
		_ = killGroup(s.postmaster.Pid)
		<-s.exited
	}
	for _, conn := range s.sessions {
		_ = conn.Close(context.Background())
	}
}
