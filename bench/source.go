package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/internal/postgres/harness"
)

// patched gives, for each protocol, a function that all its scenarios run.
var patched = []struct{ protocol, file, function string }{
	{"launcher", "launcher.c", "logicalrep_worker_attach"},
	{"origin", "origin.c", "replorigin_session_setup"},
	{"tablesync", "tablesync.c", "LogicalRepSyncTableStart"},
	{"parallel-apply", "applyparallelworker.c", "pa_allocate_worker"},
}

// source times a check of each harness at its default size, translation included, and
// the review of a patch that adds one log line, with no cache.
func (b *bench) source(ctx context.Context) error {
	if b.tree == "" {
		b.printf("\nThis suite needs --source TREE.\n")
		return nil
	}
	var contenders []contender
	for _, protocol := range harness.Protocols() {
		if j := (job{model: protocol}); b.wants(j) {
			contenders = append(contenders, b.mc(j, "check", "--reduce", "auto", "--source", b.tree))
		}
	}
	for _, p := range patched {
		j := job{model: p.protocol}
		if !b.wants(j) {
			continue
		}
		patch, err := b.logLinePatch(p.file, p.function)
		if err != nil {
			return err
		}
		review := []string{b.binary(), "review", b.tree, "--patch", patch, "--format", "json", "--no-cache"}
		contenders = append(contenders,
			contender{job: j, label: "review of " + p.file + ", this protocol only", command: slices.Concat(review, []string{"--only", p.protocol}), read: readReview},
			contender{job: j, label: "review of " + p.file, command: review, read: readReview})
	}
	rows, err := b.race(ctx, contenders...)
	if err != nil {
		return err
	}
	lines := []string{"protocol\trun\tstates\tseconds\tCPU seconds\tpeak memory"}
	for _, r := range rows {
		lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%.1f\t%.1f\t%s", r.job, r.label, humanize.Comma(r.states), r.wall.Seconds(), r.cpu.Seconds(), humanize.IBytes(uint64(r.resident))))
	}
	b.columns(lines)
	return nil
}

func (b *bench) logLinePatch(file, function string) (string, error) {
	name := "src/backend/replication/logical/" + file
	text, err := os.ReadFile(filepath.Join(b.tree, name))
	if err != nil {
		return "", err
	}
	lines := strings.Split(string(text), "\n")
	head := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, function+"(") })
	brace := head + slices.Index(lines[max(head, 0):], "{")
	if head < 0 || brace < head {
		return "", fmt.Errorf("%s does not define %s", name, function)
	}
	patch := filepath.Join(b.scratch, function+".patch")
	return patch, os.WriteFile(patch, fmt.Appendf(nil, "--- a/%[1]s\n+++ b/%[1]s\n@@ -%[2]d,3 +%[2]d,4 @@\n %[3]s\n {\n+\telog(LOG, \"here\");\n %[4]s\n",
		name, brace, lines[brace-1], lines[brace+1]), 0o600)
}

func readReview(output []byte) (answer, error) {
	var report struct {
		Verdict                string
		Regressions, Unchecked []json.RawMessage
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return answer{}, err
	}
	if len(report.Regressions)+len(report.Unchecked) > 0 {
		return answer{}, fmt.Errorf("the review of a log line says %s", report.Verdict)
	}
	return answer{verdicts: report.Verdict}, nil
}
