package history

import (
	"fmt"
	"strings"
	"testing"
)

// Each form must get past the sieve, whose keywords are kept by hand.
func TestEveryFormHasAKeyword(t *testing.T) {
	for _, p := range patterns {
		form := strings.ToLower(p.String())
		isError := p.kind == Deadlock || p.kind == OriginBusy
		hasLock := p.kind == Waits || p.kind == Acquired // as in "ShareLock on"
		found := false
		for _, keyword := range keywords {
			found = found || strings.Contains(form, keyword)
		}
		if !found && !isError && !hasLock {
			t.Errorf("no keyword is in %s", form)
		}
	}
}

// BenchmarkUnrelated reads a busy server's lines, of which a tenth are errors and none is about replication.
func BenchmarkUnrelated(b *testing.B) {
	var log strings.Builder
	for n := range 200_000 {
		message := "LOG:  duration: 0.412 ms  statement: SELECT * FROM orders WHERE id = 42"
		if n%10 == 0 {
			message = `ERROR:  duplicate key value violates unique constraint "orders_pkey"`
		}
		fmt.Fprintf(&log, "2026-12-25 03:08:38.946 UTC [%d] app@shop %s\n", 12000+n%900, message)
	}
	b.SetBytes(int64(log.Len()))
	for b.Loop() {
		if got, err := Read(strings.NewReader(log.String()), Options{}); err != nil || len(got.Lives) > 0 {
			b.Fatal(got, err)
		}
	}
}
