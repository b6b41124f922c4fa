package search_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/store"
)

const root = "../../../"

// sized is a model with its variant and parameters.
type sized struct{ ref, variant, params string }

func (s sized) setUp(t testing.TB) *interp.System {
	t.Helper()
	params := map[string]string{}
	for pair := range strings.SplitSeq(s.params, ",") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			params[name] = value
		}
	}
	return setUp(t, s.ref, s.variant, params)
}

var (
	filter   = sized{root + "bench/models/filter", "", "n=3"}
	launcher = sized{"launcher", "original", "subs=2"}
)

func testModels(t *testing.T) []sized {
	t.Helper()
	list := []sized{
		filter, launcher,
		{root + "bench/models/philosophers", "", "n=5"},
		{root + "bench/models/launcher-locks", "original", "subs=1,monitors=1"},
		{"launcher", "no-generation", "subs=1,stop=1"},
		{"origin", "leader-only", "exits=1"},
		{"parallel-apply", "shipped", "workers=1,log=k1 nk2 c1"},
		{"tablesync", "per-origin-lock", "tables=1,workers=1,txns=0"},
		{"worker-reuse", "pool", "tables=1,workers=1"},
	}
	for _, pattern := range []string{"examples/*/model.go", "checker/testdata/language/*.go", "checker/testdata/identity/*.go"} {
		files, err := filepath.Glob(root + pattern)
		if err != nil || len(files) == 0 {
			t.Fatalf("no models match %s: %v", pattern, err)
		}
		for _, file := range files {
			variants := setUp(t, file, "", nil).Variants
			for _, variant := range append(variants, "")[:max(1, len(variants))] {
				list = append(list, sized{ref: file, variant: variant})
			}
		}
	}
	return list
}

func TestEveryTestModelAgreesWithTheReference(t *testing.T) {
	t.Parallel()
	models := testModels(t)
	if testing.Short() {
		models = models[:3]
	}
	for _, model := range models {
		sys := model.setUp(t)
		ref, err := explore(sys, 50_000)
		if ref == nil {
			t.Fatalf("%v: the reference explorer gives up: %v", model, err)
		}
		for _, reduce := range []bool{false, true} {
			config := everything(sys)
			config.Reduce, config.Workers = reduce, 2
			if _, err := agrees(ref, config); err != nil {
				t.Errorf("%v, reduce=%v: %v", model, reduce, err)
			}
		}
	}
}

func TestThreadsStoresAndCollisionsChangeNothing(t *testing.T) {
	t.Parallel()
	// The first is wide enough for several threads to share its levels.
	for _, model := range []sized{{"launcher", "original", "subs=2,exit=1"}, {root + "bench/models/philosophers", "", "n=9"}} {
		for _, reduce := range []bool{false, true} {
			base := everything(model.setUp(t))
			base.Reduce, base.SurveyAt = reduce, 50
			want := run(t, base)
			threads, compact := base, base
			threads.Workers, compact.Workers, compact.Store = 5, 2, store.Compact
			sameResult(t, "using 5 threads", want, run(t, threads))
			sameResult(t, "the compact store", want, run(t, compact))
		}
	}
	safety := everything(sized{"launcher", "original", "subs=2,exit=1"}.setUp(t))
	safety.Strict = false
	safety.Properties = slices.DeleteFunc(safety.Properties, func(p int) bool { return safety.Sys.Properties[p].Kind.IsLiveness() })
	disk := safety
	disk.Workers, disk.Store, disk.StoreMemory = 3, store.Disk, 1<<20
	sameResult(t, "the disk store", run(t, safety), run(t, disk))
	for _, model := range []sized{filter, launcher} {
		config := everything(model.setUp(t))
		want := run(t, config)
		config.HashBits = 8
		sameResult(t, "cutting the hash to 8 bits", want, run(t, config))
	}
}

func TestFoldingWideStatesChangesNothing(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("states are folded only in a large search")
	}
	config := everything(sized{"parallel-apply", "", ""}.setUp(t))
	config.Workers = 2
	want := run(t, config)
	config.Store = store.Compact
	if want.States < 300_000 {
		t.Fatalf("%d states are too few to be folded", want.States)
	}
	sameResult(t, "the compact store", want, run(t, config))
}

func TestFingerprintsAreReallyTrusted(t *testing.T) {
	t.Parallel()
	config := everything(filter.setUp(t))
	want := run(t, config)
	config.Store = store.Fingerprint
	sameResult(t, "the fingerprint store", want, run(t, config))
	config.HashBits = 8
	if got := run(t, config); got.States > 256 {
		t.Errorf("8-bit fingerprints told %d states apart", got.States)
	}
}

// Conditions' values are remembered by the cells that they have read so far. Here they
// come to read y and z only late.
func TestManyConditionsThatComeToReadMore(t *testing.T) {
	t.Parallel()
	systems, err := setUpBodies(t.TempDir(), `
		var x, y, z int
		model.Process("p", func() {
			for range 20 { // until the layout has settled
				model.Atomic(func() { x, y, z = 3, 1, 1 })
			}
			model.Atomic(func() { x, y, z = 1, 0, 0 })
			model.Atomic(func() { x, y = 2, model.Choose(2) })
			model.Atomic(func() { z = 1 })
		})
		for i := range 70 {
			name := "p" + string(rune('a'+i/10)) + string(rune('0'+i%10))
			properties.Always(name, func() bool { return x != 2 || y != i%2 || z != 1+i%3 })
		}
		properties.Eventually("ends", func() bool { return x == 2 && z == 1 })
	`)
	if err != nil {
		t.Fatal(err)
	}
	ref, err := explore(systems[0], 100)
	if ref == nil {
		t.Fatal(err)
	}
	config := everything(systems[0])
	config.Walks = -1
	if _, err := agrees(ref, config); err != nil {
		t.Error(err)
	}
}
