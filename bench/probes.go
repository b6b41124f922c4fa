package main

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
)

// probes times what no search with a hash table can avoid: one read at a random
// place for each transition.
func (b *bench) probes(ctx context.Context) error {
	lines := []string{"table\tns/probe, one core\tns/probe, all cores"}
	limit := math.Inf(1)
	for _, size := range b.sizes.tables {
		table, release, err := hugeTable(size)
		if err != nil {
			return err
		}
		for i := range table {
			table[i] = uint64(i) // untouched pages would all be one page of zeros
		}
		one, all := math.Inf(1), math.Inf(1)
		for run := 0; run < b.runs && ctx.Err() == nil; run++ {
			one = min(one, nanosPerProbe(table, 1))
			all = min(all, nanosPerProbe(table, runtime.NumCPU()))
		}
		if err := release(); err != nil {
			return err
		}
		lines = append(lines, fmt.Sprintf("%s\t%.1f\t%.1f", humanize.IBytes(uint64(size)), one, all))
		limit = min(limit, all)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	b.columns(lines)

	if len(b.searches) > 0 {
		lines = []string{"model\tns/transition\ttimes the fastest probe"}
		for _, r := range b.searches {
			nanos := float64(r.wall.Nanoseconds()) / float64(r.transitions)
			lines = append(lines, fmt.Sprintf("%s\t%.1f\t%.1f", r.job, nanos, nanos/limit))
		}
		b.columns(lines)
	}
	return nil
}

// checksum keeps the compiler from dropping the reads.
var checksum atomic.Uint64

func nanosPerProbe(table []uint64, threads int) float64 {
	each := min(1<<25, 2*len(table))
	var done sync.WaitGroup
	start := time.Now()
	for range threads {
		done.Go(func() { checksum.Add(probe(table, each, rand.Uint64())) })
	}
	done.Wait()
	return float64(time.Since(start).Nanoseconds()) / float64(each*threads)
}

// probe reads n random words, each one prefetched some probes earlier.
func probe(table []uint64, n int, random uint64) (sum uint64) {
	var ahead [64]uint64
	for i := range uint(n) {
		slot := &ahead[i%uint(len(ahead))]
		sum += table[*slot]
		random = random*6364136223846793005 + 1
		*slot, _ = bits.Mul64(random, uint64(len(table)))
		prefetch(&table[*slot])
	}
	return sum
}
