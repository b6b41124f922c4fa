package checker_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
)

var (
	benchModel  = flag.String("model", "../bench/models/latchq", "the model that BenchmarkCheck searches")
	benchParams = flag.String("params", "n=4,q=1", "its parameters, as name=value,...")
	benchReduce = flag.String("reduce", "none", "its reduction")
)

// BenchmarkCheck is for profiles. The comparison with other checkers is in bench.
func BenchmarkCheck(b *testing.B) {
	m, err := checker.Load(*benchModel)
	if err != nil {
		b.Fatal(err)
	}
	options := checker.Options{All: true, SkipTraces: true, Reduce: checker.Reduction(*benchReduce)}
	options.Params = map[string]string{}
	for pair := range strings.SplitSeq(*benchParams, ",") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			options.Params[name] = value
		}
	}
	for b.Loop() {
		result, err := m.Check(b.Context(), options)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(result.States), "states")
	}
}
