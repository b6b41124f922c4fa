package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
)

func (b *bench) peers(ctx context.Context) error {
	for _, c := range b.sizes.peers {
		if !b.wants(c.job) {
			continue
		}
		dir, err := os.MkdirTemp(b.scratch, c.name())
		if err != nil {
			return err
		}
		spin, err := b.spin(ctx, c, dir)
		if err != nil {
			return err
		}
		rumur, err := b.rumur(ctx, c, dir)
		if err != nil {
			return err
		}
		own := []contender{
			b.mc(c.job, "mc"),
			b.mc(c.job, "mc --workers 1", "--workers", "1"),
			b.mc(c.job, "mc --store compact", "--store", "compact"),
		}
		rows, err := b.race(ctx, slices.Concat(own, spin, rumur)...)
		if err != nil {
			return err
		}
		if err := agree(c.counts, rows); err != nil {
			return err
		}
		b.table(rows)
		mc, alone, compact, peers := rows[0], rows[1], rows[2], rows[len(own):]
		b.searches = append(b.searches, mc)
		b.printf("mc is %.1f times as fast as the fastest peer, %.1f times as fast as SPIN, and %.2f times as fast as on one worker.\n",
			slower(fastest(peers), mc), slower(fastest(peers[:len(spin)]), mc), slower(alone, mc))
		b.compareStores(mc, compact)
	}
	return nil
}

func (b *bench) liveness(ctx context.Context) error {
	for _, j := range b.sizes.liveness {
		if !b.wants(j) {
			continue
		}
		rows, err := b.race(ctx, b.mc(j, "safety only"), b.mc(j, "with liveness", "-D", "liveness=true"))
		if err != nil {
			return err
		}
		if err := agree(rows[0].counts, rows); err != nil {
			return err
		}
		b.table(rows)
		b.printf("Liveness takes %.2f times the time and %.2f times the memory.\n", slower(rows[1], rows[0]), larger(rows[1], rows[0]))
	}
	return nil
}

func (b *bench) reduction(ctx context.Context) error {
	product, builtins := 1.0, 0
	for _, j := range b.sizes.reduction {
		if !b.wants(j) {
			continue
		}
		rows, err := b.race(ctx, b.mc(j, "--reduce none"), b.mc(j, "--reduce auto", "--reduce", "auto"))
		if err != nil {
			return err
		}
		none, auto := rows[0], rows[1]
		if none.verdicts != auto.verdicts {
			return fmt.Errorf("%s: reduction changes the verdicts from %s to %s", j, none.verdicts, auto.verdicts)
		}
		b.table(rows)
		fewer := float64(none.states) / float64(auto.states)
		b.printf("Reduction leaves %.1f times fewer states, and takes %.2f times the time.\n", fewer, slower(auto, none))
		if j.model == j.name() {
			product *= fewer
			builtins++
		}
	}
	if builtins > 1 {
		b.printf("\nOver the built-in protocols it leaves %.1f times fewer states (geometric mean).\n", math.Pow(product, 1/float64(builtins)))
	}
	return nil
}

func (b *bench) protocols(ctx context.Context) error {
	for _, j := range b.sizes.protocols {
		if !b.wants(j) {
			continue
		}
		rows, err := b.race(ctx, b.mc(j, "mc"),
			b.mc(j, "assertions only", "--property", "assertions"),
			b.mc(j, "assertions only, compact", "--property", "assertions", "--store", "compact"))
		if err != nil {
			return err
		}
		if err := agree(rows[0].counts, rows); err != nil {
			return err
		}
		b.table(rows)
		b.searches = append(b.searches, rows[0])
		b.compareStores(rows[1], rows[2])
	}
	return nil
}

func (b *bench) scale(ctx context.Context) error {
	for _, pair := range b.sizes.scale {
		if !b.wants(pair[0]) {
			continue
		}
		rows, err := b.race(ctx, b.mc(pair[0], "mc"), b.mc(pair[1], "mc"))
		if err != nil {
			return err
		}
		b.table(rows)
		small, large := rows[0], rows[1]
		b.searches = append(b.searches, large)
		b.printf("With %.1f times the states, each takes %.2f times as long.\n",
			float64(large.states)/float64(small.states), large.secondsPerState()/small.secondsPerState())
	}
	return nil
}

func (b *bench) compareStores(fast, compact row) {
	b.printf("The compact store takes %.2f times the time and %.2f times the memory.\n", slower(compact, fast), larger(compact, fast))
}

func fastest(rows []row) row {
	return slices.MinFunc(rows, func(a, b row) int { return cmp.Compare(a.wall, b.wall) })
}

func slower(a, than row) float64 { return a.wall.Seconds() / than.wall.Seconds() }
func larger(a, than row) float64 { return float64(a.resident) / float64(than.resident) }
