package main

import (
	"fmt"
	"os"
	"time"

	"github.com/mc/mc/internal/base/addressspace"
)

// watchAddressSpace ends the program with a plain message when ulimit -v leaves too little for
// the Go heap to grow again. A search stops earlier and reports as usual; this is for the rest,
// such as loading a model.
func watchAddressSpace() {
	const least, interval = addressspace.Arena + 8<<20, 5 * time.Millisecond
	check := func() (limited bool) {
		left, limited := addressspace.Left()
		if limited && left < least {
			fmt.Fprintln(os.Stderr, "mc: ulimit -v leaves too little address space. Go reserves about 1.3 GiB that it never uses, so raise the limit, and bound memory with --max-memory.")
			os.Exit(int(exitIncomplete))
		}
		return limited
	}
	if check() {
		go func() {
			for check() {
				time.Sleep(interval)
			}
		}()
	}
}
