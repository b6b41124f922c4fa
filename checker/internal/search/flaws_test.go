//go:build flaws

package search_test

import (
	"testing"

	"github.com/mc/mc/checker/internal/reduce"
)

func TestRandomModelsNoticeEachFlawInTheReduction(t *testing.T) {
	noticedAt := map[reduce.Flaw]int{}
	eachSeeded(t, 0, *models, func(seed int, ref *reference) bool {
		for flaw := reduce.Sound + 1; flaw < reduce.Flaws; flaw++ {
			for _, config := range reductions(ref.sys, seed) {
				if _, noticed := noticedAt[flaw]; !noticed {
					config.Flaw = flaw
					if _, err := agrees(ref, config); err != nil {
						noticedAt[flaw] = seed
						t.Logf("flaw %d, seed %d: %v", flaw, seed, err)
					}
				}
			}
		}
		return len(noticedAt) < int(reduce.Flaws)-1
	})
	for flaw := reduce.Sound + 1; flaw < reduce.Flaws; flaw++ {
		if _, noticed := noticedAt[flaw]; !noticed {
			t.Errorf("flaw %d went unnoticed", flaw)
		}
	}
}
