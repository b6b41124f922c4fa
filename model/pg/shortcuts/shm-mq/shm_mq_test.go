package shmmq_test

import (
	"testing"

	"github.com/mc/mc/checker"
)

type params = map[string]string

func check(t *testing.T, variant string, sizes params, properties ...string) *checker.Result {
	t.Helper()
	m, err := checker.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	result, err := m.Check(t.Context(), checker.Options{
		Config:     checker.Config{Variant: variant, Params: sizes},
		Properties: properties,
		Workers:    1,
		SkipTraces: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRingBehavesAsAQueueOfWholeMessages(t *testing.T) {
	for _, sizes := range []params{
		{"messages": "2"},
		{"messages": "2", "nowait": "true"},
		{"ring": "2", "length": "2", "nowait": "true"},
		{"ring": "8", "length": "2"},
	} {
		for _, p := range check(t, "shipped", sizes).Properties {
			if p.Verdict != checker.Holds {
				t.Errorf("%v: %s is %s", sizes, p.Name, p.Verdict)
			}
		}
	}
}

func TestEachPropertyCanFail(t *testing.T) {
	for _, c := range []struct {
		variant, property string
		sizes             params
	}{
		{"no-flush", "visible", params{"ring": "8", "nowait": "true"}},
		{"no-flush", "no-lost-wakeup", params{"ring": "8", "messages": "1"}},
		{"no-recheck", "drained", params{"messages": "1"}},
		{"no-wake-on-full", "deadlock", params{"messages": "1"}},
		{"no-give-back", "deadlock", params{"messages": "1"}},
		{"give-back-early", "intact", params{"messages": "2"}},
		{"forget-pending", "bounded", params{"messages": "1"}},
		{"abandon-send", "intact", params{"messages": "2"}},
	} {
		result := check(t, c.variant, c.sizes, c.property)
		if !violates(result, c.property) {
			t.Errorf("%s: %s is not violated", c.variant, c.property)
		}
	}
}

func violates(result *checker.Result, property string) bool {
	for _, p := range result.Properties {
		if p.Name == property {
			return p.Verdict == checker.Violated
		}
	}
	return false
}
