package main

import (
	"context"
	"os"
)

func (b *bench) flat(ctx context.Context) error    { return b.besideRumur(ctx, b.sizes.peers) }
func (b *bench) natural(ctx context.Context) error { return b.besideRumur(ctx, b.sizes.natural) }

// A natural model with more states than this takes so long that it is run only once.
const longContest = 10_000_000

// besideRumur races mc with the faster of the peers alone, which takes a quarter of the time.
func (b *bench) besideRumur(ctx context.Context, contests []contest) error {
	for _, c := range contests {
		if !b.wants(c.job) {
			continue
		}
		dir, err := os.MkdirTemp(b.scratch, c.name())
		if err != nil {
			return err
		}
		contenders, err := b.rumur(ctx, c, dir)
		if err != nil {
			return err
		}
		contenders = append(contenders, b.mc(c.job, "mc"))
		if c.natural() {
			contenders = append(contenders, b.mc(c.job, "mc --reduce auto", "--reduce", "auto"))
		}
		racer := *b
		if c.natural() && c.states > longContest {
			racer.runs = 1
		}
		rows, err := racer.race(ctx, contenders...)
		if err != nil {
			return err
		}
		if err := agree(c.counts, rows[:2]); err != nil {
			return err
		}
		b.table(rows)
		rumur, mc := rows[0], rows[1]
		b.printf("mc takes %.2f of Rumur's time and %.2f of its CPU time: it is %.1f times as fast.\n",
			slower(mc, rumur), mc.cpu.Seconds()/rumur.cpu.Seconds(), slower(rumur, mc))
	}
	return nil
}
