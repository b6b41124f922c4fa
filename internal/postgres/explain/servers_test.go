//go:build unix

package explain

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/mc/mc/internal/postgres/confirm/confirmtest"
)

// A yard is a temporary folder of throwaway servers, which listen only on sockets in it.
type yard struct {
	bindir, dir string
	account     *syscall.Credential
}

func newYard(t *testing.T, version string) *yard {
	y := &yard{bindir: confirmtest.Bindir(t, version)}
	var err error
	if y.dir, err = os.MkdirTemp("", "mc-explain-"); err != nil { // t.TempDir is too long for a socket
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(y.dir) })
	if name := confirmtest.User(); name != "" {
		account, err := user.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		uid, _ := strconv.Atoi(account.Uid)
		gid, _ := strconv.Atoi(account.Gid)
		y.account = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		if err := os.Chown(y.dir, uid, gid); err != nil {
			t.Fatal(err)
		}
	}
	y.run(t, filepath.Join(y.bindir, "initdb"), "-D", "template", "-U", "postgres", "-A", "trust", "--no-locale", "-E", "UTF8", "-N", "--wal-segsize", "1")
	return y
}

func (y *yard) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = y.dir, []string{"LC_ALL=C", "HOME=" + y.dir, "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: y.account}
	return cmd
}

func (y *yard) run(t *testing.T, program string, args ...string) {
	if output, err := y.command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// A cluster is a data folder, whose server can be started again and again.
type cluster struct {
	*yard
	port       int // only names the socket
	postmaster *exec.Cmd
}

func (y *yard) newCluster(t *testing.T, port int) *cluster {
	y.run(t, "cp", "-Rp", "template", strconv.Itoa(port))
	c := &cluster{yard: y, port: port}
	t.Cleanup(func() { c.stop(syscall.SIGQUIT) })
	return c
}

func (c *cluster) start(t *testing.T, settings ...string) {
	args := []string{"-D", strconv.Itoa(c.port), "-p", strconv.Itoa(c.port), "-k", c.dir}
	for _, setting := range append([]string{"listen_addresses=", "fsync=off", "autovacuum=off", "shared_buffers=4MB", "max_connections=20"}, settings...) {
		args = append(args, "-c", setting)
	}
	c.postmaster = c.command(filepath.Join(c.bindir, "postgres"), args...)
	if err := c.postmaster.Start(); err != nil {
		t.Fatal(err)
	}
}

func (c *cluster) stop(signal syscall.Signal) {
	if c.postmaster != nil {
		_ = c.postmaster.Process.Signal(signal) // it may have gone already
		_ = c.postmaster.Wait()
		c.postmaster = nil
	}
}

func (c *cluster) conninfo(database string) string {
	return fmt.Sprintf("host=%s port=%d user=postgres dbname=%s sslmode=disable password=hunter2", c.dir, c.port, database)
}

// A session fails its test at any error.
type session struct {
	t    *testing.T
	conn *pgx.Conn
}

func (c *cluster) connect(t *testing.T, database string) *session {
	s := &session{t: t}
	eventually(t, "a connection", func() bool {
		var err error
		s.conn, err = pgx.Connect(t.Context(), c.conninfo(database))
		return err == nil
	})
	t.Cleanup(func() { _ = s.conn.PgConn().Conn().Close() })
	return s
}

func (s *session) do(statements ...string) {
	s.t.Helper()
	for _, statement := range statements {
		if _, err := s.conn.Exec(s.t.Context(), statement); err != nil {
			s.t.Fatalf("%s: %v", statement, err)
		}
	}
}

// await waits until a query has a row.
func (s *session) await(query string) {
	s.t.Helper()
	eventually(s.t, query, func() (found bool) {
		if err := s.conn.QueryRow(s.t.Context(), "SELECT EXISTS ("+query+")").Scan(&found); err != nil {
			s.t.Fatalf("%s: %v", query, err)
		}
		return found
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for: %s", what)
		}
	}
}

// A trial is one scenario's use of a subscriber and the publisher. Its name is
// that of its table and its publication, and @ in SQL stands for it.
type trial struct {
	t                     *testing.T
	name                  string
	subscriber, publisher *cluster
	settings              []string
	sub, pub              *session
	// from is how much of each log file is left out.
	from map[string]int
	// afterwards, if set, undoes what would keep the subscriptions from being dropped.
	afterwards func()
}

var logFormats = []string{".log", ".csv", ".json"}

func (x *trial) start() {
	x.subscriber.start(x.t, append([]string{
		"logging_collector=on", "log_destination=stderr,csvlog,jsonlog", "log_directory=" + x.subscriber.dir, "log_filename=" + x.name + ".log",
		"log_statement=ddl", "log_lock_waits=on", "deadlock_timeout=300ms", "wal_retrieve_retry_interval=400ms",
	}, x.settings...)...)
	x.sub = x.subscriber.connect(x.t, "postgres")
}

func (x *trial) expand(statements []string) []string {
	for i := range statements {
		statements[i] = strings.ReplaceAll(statements[i], "@", x.name)
	}
	return statements
}

func (x *trial) onSub(statements ...string) { x.t.Helper(); x.sub.do(x.expand(statements)...) }
func (x *trial) onPub(statements ...string) { x.t.Helper(); x.pub.do(x.expand(statements)...) }
func (x *trial) await(query string)         { x.t.Helper(); x.sub.await(x.expand([]string{query})[0]) }

func (x *trial) creation(name, options string) string {
	return fmt.Sprintf("CREATE SUBSCRIPTION %s CONNECTION '%s' PUBLICATION %s WITH (slot_name = %[3]s_%[1]s%[4]s)", name, x.publisher.conninfo("postgres"), x.name, options)
}

// subscribe creates the subscription s, and waits until it streams.
func (x *trial) subscribe(options string) {
	x.onSub(x.creation("s", ", copy_data = false"+options))
	x.replicates(1)
}

// replicates waits for a new row to arrive.
func (x *trial) replicates(key int) {
	x.onPub(fmt.Sprintf("INSERT INTO @ VALUES (%d)", key))
	x.await(fmt.Sprint("SELECT FROM @ WHERE k = ", key))
}

func (x *trial) log(format string) string {
	text, _ := os.ReadFile(filepath.Join(x.subscriber.dir, x.name+format)) // it may not be there yet
	return string(text[x.from[format]:])
}

func (x *trial) awaitLog(text string, times int) {
	x.t.Helper()
	eventually(x.t, text, func() bool { return strings.Count(x.log(".log"), text) >= times })
}

// mark writes a line, and waits until it is in every file.
func (x *trial) mark(text string) {
	x.sub.do("DO $$BEGIN RAISE LOG 'mark: %', '" + text + "'; END$$")
	for _, format := range logFormats {
		eventually(x.t, text, func() bool { return strings.Contains(x.log(format), "mark: "+text) })
	}
}

// rotate leaves out what has been logged so far.
func (x *trial) rotate() {
	x.mark("rotated")
	for _, format := range logFormats {
		x.from[format] = len(x.log(format))
	}
}
