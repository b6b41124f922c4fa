// A section under LW_SHARED may be one step as long as only one thing that it does can race.
//
// want: --variant own-cells => exit=0
// want: --variant one-write => exit=0
// want: --variant spinlock => exit=0
// want: --variant two-spinlocks => exit=2
// want: --variant two-reads => exit=2 says="races on x"
// want: --variant map => exit=2
// want: --variant object => exit=2 says="an object that a process has made shared"
// want: --variant error => exit=2
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("own-cells", "one-write", "spinlock", "two-spinlocks", "two-reads", "map", "object", "error")
	l := pg.NewLWLock("l")
	var mutex pg.SpinLock
	var own [2]int
	var object *int
	x, counts := 0, map[int]int{}
	for me := range 2 {
		section := func() {
			switch variant {
			case "own-cells":
				own[me]++
			case "one-write":
				x = 1
			case "spinlock":
				pg.WithSpinLock(&mutex, func() { x++ })
			case "two-spinlocks":
				pg.WithSpinLock(&mutex, func() { own[me] = x })
				pg.WithSpinLock(&mutex, func() { x = own[me] + 1 })
			case "two-reads":
				if me == 0 {
					x = 1
				} else {
					own[me] = x + x
				}
			case "map":
				counts[0]++
			case "object":
				*object++
			case "error":
				x++
				pg.Ereport(pg.ERROR, "no")
			}
		}
		pg.Process("p", func() {
			pg.WithLWLock(l, pg.LW_EXCLUSIVE, func() {
				if object == nil {
					object = new(int)
				}
			})
			pg.WithLWLock(l, pg.LW_SHARED, section)
		})
	}
	properties.Always("bounded", func() bool { return x <= 2 })
}
