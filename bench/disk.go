package main

import (
	"context"
	"fmt"
)

// A confined job is given too little memory to keep its states there.
type confined struct {
	job
	memory string
}

func (b *bench) disk(ctx context.Context) error {
	for _, c := range b.sizes.disk {
		if !b.wants(c.job) {
			continue
		}
		rows, err := b.race(ctx, b.mc(c.job, "mc"),
			b.mc(c.job, fmt.Sprint("disk, in ", c.memory), "--store", "disk", "--max-memory", c.memory))
		if err != nil {
			return err
		}
		if err := agree(rows[0].counts, rows); err != nil {
			return err
		}
		b.table(rows)
		fast, disk := rows[0], rows[1]
		b.printf("The disk store takes %.2f times the time, %.2f times the CPU time and %.2f times the memory.\n",
			slower(disk, fast), disk.cpu.Seconds()/fast.cpu.Seconds(), larger(disk, fast))
	}
	return nil
}
