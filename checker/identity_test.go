package checker_test

import (
	"testing"

	"github.com/mc/mc/checker"
)

func TestStatesStayApartAndComeTogether(t *testing.T) {
	eachVariant(t, "testdata/identity/pairs.go", func(t *testing.T, want string, result *checker.Result) {
		// The first state has two steps, to one state or to two.
		got := map[int64]string{2: "together", 3: "apart"}[result.States]
		if got != want || result.Transitions != 2 {
			t.Errorf("%d states and %d transitions, but the two should be %s", result.States, result.Transitions, want)
		}
	})
}

func TestEndlessAllocationClosesACycle(t *testing.T) {
	m, err := checker.Load("testdata/identity/churn.go")
	if err != nil {
		t.Fatal(err)
	}
	// One state for each length of the queue.
	if result := wholeSearch(t, m, ""); result.States != 3 {
		t.Errorf("%d states, want 3", result.States)
	}
}
