// Command bench measures mc, beside SPIN and Rumur where they can run the same
// model. Start it from the root of the repository:
//
//	go run ./bench                            # every suite, at full size
//	go run ./bench --suite natural,flat       # beside Rumur, about two minutes each
//	go run ./bench --suite peers --runs 5
//	go run ./bench --suite source --source ~/postgres
//	go run ./bench --quick                    # tiny sizes, to try the set-up
//
// It fails if checkers that should agree on a count or a verdict do not.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A bench is one invocation: its settings, and what its suites share.
type bench struct {
	root    string // of the repository
	scratch string
	sizes   sizes
	// tree is a source tree of PostgreSQL, or empty.
	tree string
	only []string
	runs int
	out  io.Writer
	log  io.Writer
	// searches are mc's unreduced runs on all cores, for the probes suite to compare with.
	searches []row
}

type suite struct {
	name, title string
	run         func(*bench, context.Context) error
}

// The probes come last: a child's peak resident size starts from its parent's.
var suites = []suite{
	{"peers", "mc beside SPIN and Rumur, without reduction", (*bench).peers},
	{"flat", "The same models beside Rumur alone", (*bench).flat},
	{"natural", "Models as people write them, beside Rumur", (*bench).natural},
	{"liveness", "The cost of liveness properties", (*bench).liveness},
	{"reduction", "--reduce none against auto", (*bench).reduction},
	{"protocols", "The built-in protocols, without reduction", (*bench).protocols},
	{"source", "PostgreSQL's own C", (*bench).source},
	{"disk", "States on disk against states in memory", (*bench).disk},
	{"scale", "Time per state as the search grows", (*bench).scale},
	{"probes", "The machine's limit for random memory probes", (*bench).probes},
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, ".", os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, root string, args []string, out, log io.Writer) (err error) {
	var names []string
	for _, s := range suites {
		names = append(names, s.name)
	}
	b := &bench{sizes: full, out: out, log: log}
	flags := pflag.NewFlagSet("go run ./bench", pflag.ContinueOnError)
	flags.SetOutput(log)
	chosen := flags.StringSlice("suite", names, "the suites to run")
	flags.StringSliceVar(&b.only, "model", nil, "run only the models of these names")
	flags.IntVar(&b.runs, "runs", 3, "interleaved runs of each command; the fastest counts")
	flags.StringVar(&b.tree, "source", "", "a source tree of PostgreSQL, for the suite of that name")
	isQuick := flags.Bool("quick", false, "use tiny sizes, whose timings mean nothing")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *isQuick {
		b.sizes = quick
	}
	for _, name := range append(flags.Args(), *chosen...) {
		if !slices.Contains(names, name) || flags.NArg() > 0 {
			return fmt.Errorf("unexpected %q: --suite takes %s", name, strings.Join(names, ", "))
		}
	}
	if b.runs < 1 {
		return errors.New("--runs must be at least 1")
	}
	if b.root, err = filepath.Abs(root); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(b.root, "bench", "peers")); err != nil {
		return errors.New("start from the root of the repository: go run ./bench")
	}
	if b.scratch, err = os.MkdirTemp("", "mc-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if err := prepare(ctx, b.root, "go", "build", "-o", b.binary(), "./cmd/mc"); err != nil {
		return err
	}

	b.printf("%s/%s, %d cores, %s; the best of %d interleaved runs, compile time left out\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.runs)
	for _, s := range suites {
		if !slices.Contains(*chosen, s.name) {
			continue
		}
		b.printf("\n## %s\n", s.title)
		if err := s.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func (b *bench) binary() string { return filepath.Join(b.scratch, "mc") }

func (b *bench) wants(j job) bool { return b.only == nil || slices.Contains(b.only, j.name()) }

// prepare runs a command that is not timed.
func prepare(ctx context.Context, dir string, command ...string) error {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, output)
	}
	return nil
}
