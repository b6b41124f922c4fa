package main

import (
	"os"
	"syscall"
	"unsafe"
)

func peakResident(p *os.ProcessState) int64 {
	return int64(p.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // It is an int32 on some machines.
}

// hugeTable maps size bytes outside the Go heap, on huge pages if there are any.
func hugeTable(size int) (table []uint64, release func() error, err error) {
	memory, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return nil, nil, err
	}
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE)
	table = unsafe.Slice((*uint64)(unsafe.Pointer(&memory[0])), size/8)
	return table, func() error { return syscall.Munmap(memory) }, nil
}
