package c_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mc/mc/internal/dev/cgen"
	"github.com/mc/mc/internal/dev/testenv"
)

var (
	programs  = flag.Int("programs", 100, "how many seeded programs to compare with gcc")
	firstSeed = flag.Int("first", 0, "the seed of the first program")
)

const preamble = `#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef MC_SHARED
#define MC_SHARED
#endif
void out(long);
`

func TestProgramsAgreeWithGCC(t *testing.T) {
	gcc := testenv.Program(t, "gcc")
	const batch = 100
	for first, end := *firstSeed, *firstSeed+*programs; first < end; first += batch {
		var sources []string
		for seed := first; seed < min(first+batch, end); seed++ {
			sources = append(sources, cgen.Program(uint64(seed), prefix(seed)))
		}
		values := runCompiled(t, gcc, first, sources)
		for i := 0; i < len(sources); i += together {
			end := min(i+together, len(sources))
			compare(t, first+i, sources[i:end], slices.Concat(values[i:end]...))
		}
	}
}

// together is how many programs share one translation, which takes half the time.
const together = 4

func compare(t *testing.T, first int, sources []string, want []int64) {
	source := preamble + strings.Join(sources, "") + "void test(void) {"
	for i := range sources {
		source += prefix(first+i) + "main();"
	}
	model, _, err := link(t, map[string]string{"test.c": source + "}\n"}, []string{"test.c"}, want)
	got := fmt.Sprint(err)
	if err == nil {
		got = outcome(model)
	}
	if got != "holds" {
		t.Errorf("-first %d -programs %d: %s", first, len(sources), got)
	}
	if *programs == 1 {
		t.Logf("gcc gives %v for:\n%s", want, source)
	}
}

func prefix(seed int) string { return fmt.Sprint("p", seed, "_") }

// runCompiled returns the values that each program gives out.
func runCompiled(t *testing.T, gcc string, first int, sources []string) (values [][]int64) {
	text := preamble + strings.Join(sources, "") + `void out(long v) { printf("%ld ", v); } int main(void) {`
	for i := range sources {
		text += prefix(first+i) + `main(); puts("");`
	}
	binary := filepath.Join(t.TempDir(), "programs")
	if err := os.WriteFile(binary+".c", []byte(text+"}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command(gcc, "-w", "-fwrapv", "-fsigned-char", "-fno-strict-aliasing", "-o", binary, binary+".c").CombinedOutput(); err != nil {
		t.Fatalf("gcc: %v\n%.3000s", err, output)
	}
	output, err := exec.Command(binary).Output()
	if err != nil {
		t.Fatalf("the programs from seed %d: %v", first, err)
	}
	for line := range strings.Lines(string(output)) {
		var row []int64
		for word := range strings.FieldsSeq(line) {
			value, _ := strconv.ParseInt(word, 10, 64) // printf wrote it
			row = append(row, value)
		}
		values = append(values, row)
	}
	if len(values) != len(sources) {
		t.Fatalf("%d programs gave %d lines", len(sources), len(values))
	}
	return values
}
