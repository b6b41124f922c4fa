package offheap

import (
	"os"

	"golang.org/x/sys/unix"
)

const canMap = true

// roundUp gives large mappings whole huge pages, which the kernel then aligns.
func roundUp(size int) int {
	unit := os.Getpagesize()
	if size > 4<<20 {
		unit = 2 << 20
	}
	return (size + unit - 1) / unit * unit
}

func mapBytes(size int) ([]byte, error) {
	bytes, err := unix.Mmap(-1, 0, roundUp(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err == nil {
		_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // only a hint
	}
	return bytes, err
}

func remap(old []byte, size int) ([]byte, error) {
	return unix.Mremap(old, roundUp(size), unix.MREMAP_MAYMOVE)
}

func unmap(bytes []byte) { _ = unix.Munmap(bytes) } // fails only for a bad mapping

// InMemory reports whether the files of a folder are kept in memory.
func InMemory(dir string) bool {
	var system unix.Statfs_t
	return unix.Statfs(dir, &system) == nil && system.Type == unix.TMPFS_MAGIC
}
