package gate_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/internal/tools/gate"
	"github.com/mc/mc/internal/tools/report"
)

func TestShardsAreEvenAndDisjoint(t *testing.T) {
	for total := 1; total <= 12; total++ {
		for shards := 1; shards <= 14; shards++ {
			var all []int
			for shard := 1; shard <= shards; shard++ {
				indexes := (&gate.Run{Total: total, Shard: shard, Shards: shards}).Indexes()
				if n := len(indexes); n < total/shards || n > total/shards+1 {
					t.Errorf("shard %d/%d has %d of %d checks", shard, shards, n, total)
				}
				all = append(all, indexes...)
			}
			slices.Sort(all)
			if len(all) != total || len(slices.Compact(all)) != total || all[total-1] != total-1 {
				t.Errorf("%d shards of %d checks hold %v", shards, total, all)
			}
		}
	}
}

func TestMergeVersion1Sample(t *testing.T) {
	run, err := gate.Merge([]string{filepath.Join("testdata", "shard1.json")})
	if err != nil {
		t.Fatal(err)
	}
	cases := run.Report("").Cases
	if len(cases) != 2 || cases[0].Message != "small: expected holds, found violated" || cases[0].Trace == nil ||
		cases[1].Outcome != report.Incomplete || !strings.Contains(cases[1].Message, "2/2") {
		t.Errorf("got %+v", cases)
	}
}

func TestMergeTrustsOnlyWholeShards(t *testing.T) {
	g := mustLoad(t, head+"params.bound = 1\n"+head[len("version = 1\n"):])
	var whole bytes.Buffer
	if err := runShard(t, g, 1, 1).Write(&whole, report.JSON, "", report.Options{}); err != nil {
		t.Fatal(err)
	}
	merge := func(text string) (*gate.Run, error) {
		path := filepath.Join(t.TempDir(), "shard.json")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return gate.Merge([]string{path})
	}
	edited := func(old, new string) string { return strings.ReplaceAll(whole.String(), old, new) }

	if run, err := merge("\uFEFF" + edited(`"failed"`, `"passed"`)); err != nil || run.Outcome != report.Failed {
		t.Errorf("the outcome must follow from the verdicts: got %+v, %v", run, err)
	}
	for text, want := range map[string]string{
		"":                                   "it is empty",
		whole.String()[:whole.Len()/2]:       "not the whole output",
		"{}":                                 "not the output",
		edited(`"shards": 1`, `"shards": 0`): "not the output",
		edited(`"schema": 1`, `"schema": 2`): "install a newer mc",
		edited(`"total": 2`, `"total": 3`):   "exactly the checks",
		edited(`"number": 2`, `"number": 1`): "exactly the checks",
	} {
		if _, err := merge(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
