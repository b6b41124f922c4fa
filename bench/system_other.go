//go:build !linux

package main

import "os"

// peakResident is measured on Linux only.
func peakResident(*os.ProcessState) int64 { return 0 }

func hugeTable(size int) (table []uint64, release func() error, err error) {
	return make([]uint64, size/8), func() error { return nil }, nil
}
