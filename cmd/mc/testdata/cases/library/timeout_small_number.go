// One millisecond has the value of pg.Idle, which would hide the deadlock.
//
// want: => exit=2 says="1 would be taken for pg.Idle"
package m

import "github.com/mc/mc/model/pg"

func Model() {
	pg.Process("p", func() { pg.WaitLatch(pg.MyLatch(), 1) })
}
