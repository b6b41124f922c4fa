package addressspace

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// Left returns how many more bytes the program may map, if that is limited.
func Left() (bytes int64, limited bool) {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt64 {
		return 0, false
	}
	var pages int64
	sizes, _ := os.ReadFile("/proc/self/statm") // without it, nothing is known to be in use
	_, _ = fmt.Sscan(string(sizes), &pages)
	return int64(limit.Cur) - pages*int64(os.Getpagesize()), true
}
