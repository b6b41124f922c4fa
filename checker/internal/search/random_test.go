package search_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mc/mc/checker/internal/interp"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/store"
)

var (
	models    = flag.Int("models", 600, "how many seeded random models to compare with the reference explorer")
	firstSeed = flag.Int("first-seed", 0, "the seed of the first random model")
)

const largestRandom = 600

// eachSeeded visits the random models of a range of seeds, until visit returns false.
func eachSeeded(t *testing.T, from, to int, visit func(seed int, ref *reference) bool) {
	t.Helper()
	const batch = 100
	for dir := t.TempDir(); from < to; from += batch {
		var bodies []string
		for seed := from; seed < min(from+batch, to); seed++ {
			bodies = append(bodies, seededModel(seed))
		}
		systems, err := setUpBodies(dir, bodies...)
		if err != nil {
			t.Fatal(err)
		}
		for i, sys := range systems {
			ref, err := explore(sys, largestRandom)
			if err != nil {
				t.Fatalf("seed %d: %v\n%s", from+i, err, bodies[i])
			}
			if ref != nil && !visit(from+i, ref) {
				return
			}
		}
	}
}

// reductions returns the reduced searches to try: of all the properties, and of a
// few, which leave more to merge, with a plan made from too little. Some look for
// dead cells at once.
func reductions(sys *interp.System, seed int) []search.Config {
	all := everything(sys)
	all.Reduce = true
	few, assertions := all, len(sys.Properties)-2
	few.Properties, few.Walks = slices.Compact([]int{0, seed % assertions, assertions, assertions + 1}), 3+seed/4%3
	fewer := few
	fewer.Properties, fewer.Walks = []int{0, assertions}, 6+seed%8
	forgetful := all
	forgetful.SurveyAt, fewer.SurveyAt = 2, 2
	return []search.Config{all, few, fewer, forgetful}
}

// onDisk returns a search whose store forgets its recent states at once, soon or never. In
// half of them the hashes say next to nothing of where a state is.
func onDisk(sys *interp.System, seed int) search.Config {
	config := everything(sys)
	config.Store, config.StoreMemory, config.HashBits = store.Disk, []int64{1, 1 << 13, 0}[seed%3], seed/3%2*3
	config.Walks, config.Reduce = -(seed / 6 % 2), seed%5 == 0
	return config
}

// reachesTheSame says whether a reduced search has run other statements, or met other traps.
func reachesTheSame(whole, reduced *search.Result) error {
	if !slices.Equal(whole.Covered, reduced.Covered) || !slices.Equal(whole.Moved, reduced.Moved) || !slices.Equal(whole.Traps, reduced.Traps) {
		return errors.New("the coverage or the traps are not those of the whole search")
	}
	return nil
}

func TestRandomModelsAgreeWithTheReference(t *testing.T) {
	t.Parallel()
	count := *models
	if testing.Short() {
		count /= 10
	}
	compared, reduced, verdicts := 0, 0, map[string]int{}
	eachSeeded(t, *firstSeed, *firstSeed+count, func(seed int, ref *reference) bool {
		plain := everything(ref.sys)
		plain.Walks, plain.Store = -(seed % 2), store.Kind(seed/2%2)
		plain.Workers, plain.GraphPiece = 1+seed%3, 1
		smaller := false
		var whole *search.Result
		for _, config := range append([]search.Config{plain, onDisk(ref.sys, seed)}, reductions(ref.sys, seed)...) {
			got, err := agrees(ref, config)
			if whole == nil {
				whole = got
			} else if err == nil && config.Store != store.Disk && len(got.Findings) == len(whole.Findings) { // on disk, conditions of liveness are not run
				err = reachesTheSame(whole, got)
			}
			if err != nil {
				t.Fatalf("seed %d, reduce=%v, properties %v: %v\n%s", seed, config.Reduce, config.Properties, err, seededModel(seed))
			}
			smaller = smaller || got.States < int64(len(ref.states))
			for _, f := range got.Findings {
				if config.Store != store.Disk {
					verdicts[fmt.Sprint(ref.sys.Properties[f.Property].Kind, f.Verdict)]++
				}
			}
		}
		compared++
		if smaller {
			reduced++
		}
		return true
	})
	t.Logf("%d of %d models compared, %d of them reduced", compared, count, reduced)
	if reduced < compared/2 || compared < count*7/10 {
		t.Error("too few models were compared or reduced for the test to mean much")
	}
	if kinds := 12; len(verdicts) < 2*kinds {
		t.Errorf("not every kind of property both held and failed: %v", verdicts)
	}
}

// This is the same comparison under rapid, which shrinks a model that fails it.
func TestDrawnModelsAgreeWithTheReference(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		body := (&generator{below: func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "") }}).model()
		systems, err := setUpBodies(dir, body)
		if err != nil {
			t.Fatal(err)
		}
		ref, err := explore(systems[0], largestRandom)
		if ref == nil && err == nil {
			t.Skip("too many states")
		}
		for _, config := range append(reductions(systems[0], 1), everything(systems[0])) {
			if err == nil {
				config.Workers, config.GraphPiece = 3, 1
				_, err = agrees(ref, config)
			}
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, body)
		}
	})
}
