package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// mc checks a job without reduction, unless flags say otherwise.
func (b *bench) mc(j job, label string, flags ...string) contender {
	command := []string{b.binary(), "check", j.model, "--all", "--format", "json"}
	if !slices.Contains(flags, "--reduce") {
		command = append(command, "--reduce", "none")
	}
	for param := range strings.FieldsSeq(j.params) {
		if variant, ok := strings.CutPrefix(param, "variant="); ok {
			command = append(command, "--variant", variant)
		} else {
			command = append(command, "-D", param)
		}
	}
	return contender{job: j, label: label, dir: b.root, command: append(command, flags...), read: readMC}
}

func readMC(output []byte) (answer, error) {
	var report struct {
		Complete            bool
		States, Transitions int64
		Properties          []struct{ Name, Verdict string }
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return answer{}, err
	}
	if !report.Complete {
		return answer{}, errors.New("the search was not complete")
	}
	return answer{counts{report.States, report.Transitions}, fmt.Sprint(report.Properties)}, nil
}

var (
	// The peers get huge pages, as mc does.
	peerEnv  = []string{"GLIBC_TUNABLES=glibc.malloc.hugetlb=1"}
	compiler = []string{"gcc", "-O3", "-march=native", "-w"}
	cores    = strconv.Itoa(runtime.NumCPU())
)

// spin compiles SPIN's depth-first search and its parallel breadth-first one.
func (b *bench) spin(ctx context.Context, c contest, dir string) ([]contender, error) {
	generate := []string{"spin"}
	for param := range strings.FieldsSeq(strings.ToUpper(c.params)) {
		generate = append(generate, "-D"+param)
	}
	compile := slices.Concat(compiler, []string{"pan.c", "-DNOREDUCE", "-DSAFETY", "-DNOFAIR", "-DNOBOUNDCHECK", "-DMEMLIM=6000"})
	for _, command := range [][]string{
		append(generate, "-a", b.peerModel(c, ".pml")),
		slices.Concat(compile, []string{"-o", "dfs"}),
		// Without NO_HC the parallel search keeps only hashes.
		slices.Concat(compile, []string{"-o", "bfs", "-DBFS_PAR", "-DNO_HC", fmt.Sprint("-DT_VSZ=", c.vector)}),
	} {
		if err := prepare(ctx, dir, command...); err != nil {
			return nil, err
		}
	}
	table := func(slots int64) string { return fmt.Sprint("-w", max(16, bits.Len64(uint64(slots)))) }
	return []contender{
		{c.job, "SPIN, depth first", dir, []string{"./dfs", "-n", table(2 * c.states), fmt.Sprint("-m", c.depth)}, peerEnv, readSPIN},
		{c.job, "SPIN, all cores", dir, []string{"./bfs", "-n", table(3 * c.states / 2), "-u" + cores}, peerEnv, readSPIN},
	}, nil
}

var spinCounts = regexp.MustCompile(`(?s)errors: 0\s+(\d+) states, stored.*?(\d+) transitions`)

func readSPIN(output []byte) (answer, error) {
	a, err := readCounts(spinCounts, output)
	a.transitions-- // SPIN counts one into the first state
	return a, err
}

// rumur compiles Rumur's search on all cores.
func (b *bench) rumur(ctx context.Context, c contest, dir string) ([]contender, error) {
	text, err := os.ReadFile(b.peerModel(c, ".m"))
	if err != nil {
		return nil, err
	}
	for param := range strings.FieldsSeq(strings.ToUpper(c.params)) {
		name, value, _ := strings.Cut(param, "=")
		text = regexp.MustCompile(`const `+name+`: \d+`).ReplaceAll(text, []byte("const "+name+": "+value))
	}
	if err := os.WriteFile(filepath.Join(dir, "model.m"), text, 0o600); err != nil {
		return nil, err
	}
	capacity := fmt.Sprint(int64(1) << bits.Len64(uint64(c.states*128)))
	deadlocks := "stuck"
	if c.natural() {
		deadlocks = "off" // these wait in Sleep, and may come to rest
	}
	for _, command := range [][]string{
		{"rumur", "--threads", cores, "--set-capacity", capacity, "--counterexample-trace", "off",
			"--deadlock-detection", deadlocks, "-o", "rumur.c", "model.m"},
		// Rumur takes 1.7 times as long without this much inlining.
		slices.Concat(compiler, []string{"-std=c11", "-fwhole-program", "-finline-limit=100000", "--param", "inline-unit-growth=1000",
			"--param", "large-function-growth=2000", "-o", "rumur", "rumur.c", "-lpthread", "-latomic"}),
	} {
		if err := prepare(ctx, dir, command...); err != nil {
			return nil, err
		}
	}
	return []contender{{c.job, "Rumur, all cores", dir, []string{"./rumur"}, peerEnv, readRumur}}, nil
}

var rumurCounts = regexp.MustCompile(`(?s)No error found.*?(\d+) states, (\d+) rules fired`)

func readRumur(output []byte) (answer, error) { return readCounts(rumurCounts, output) }

func (b *bench) peerModel(c contest, extension string) string {
	return filepath.Join(b.root, "bench", "peers", c.name()+extension)
}

func readCounts(pattern *regexp.Regexp, output []byte) (answer, error) {
	match := pattern.FindSubmatch(output)
	if match == nil {
		return answer{}, errors.New("it reports an error, or no counts")
	}
	states, err1 := strconv.ParseInt(string(match[1]), 10, 64)
	transitions, err2 := strconv.ParseInt(string(match[2]), 10, 64)
	return answer{counts: counts{states, transitions}}, errors.Join(err1, err2)
}
