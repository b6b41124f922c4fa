//go:build linux

package offheap

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"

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

func mapBytes(size int, file *os.File) ([]byte, error) {
	size = roundUp(size)
	if file != nil {
		if err := allocate(file, size); err != nil {
			return nil, err
		}
		return unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	bytes, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err == nil {
		_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // only a hint
	}
	return bytes, err
}

// allocate claims disk now: a full disk met through a mapping would be a crash.
func allocate(file *os.File, size int) error {
	return unix.Fallocate(int(file.Fd()), 0, 0, int64(size))
}

func remap(old []byte, size int, file *os.File) ([]byte, error) {
	size = roundUp(size)
	if file != nil {
		if err := allocate(file, size); err != nil {
			return nil, err
		}
	}
	return unix.Mremap(old, size, unix.MREMAP_MAYMOVE)
}

func evict(bytes []byte) { _ = unix.Madvise(bytes, unix.MADV_DONTNEED) } // only a hint
func unmap(bytes []byte) { _ = unix.Munmap(bytes) }                      // fails only for a bad mapping

// Resident returns the bytes of memory that the program occupies.
func Resident() int64 { return number("/proc/self/statm", "", 1, 0) * int64(os.Getpagesize()) }

// Available returns how many more bytes the machine, the program's cgroups and
// its address-space limit allow.
func Available() int64 {
	const unlimited = math.MaxInt64 >> 11
	free := number("/proc/meminfo", "MemAvailable:", 0, unlimited) << 10
	groups, _ := os.ReadFile("/proc/self/cgroup") // without the file there is no cgroup
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		root, limit, usage, cache := "/sys/fs/cgroup", "/memory.max", "/memory.current", "inactive_file "
		if len(fields) < 3 || fields[1] != "" && fields[1] != "memory" {
			continue
		} else if fields[1] == "memory" {
			root, limit, usage, cache = root+"/memory", "/memory.limit_in_bytes", "/memory.usage_in_bytes", "total_inactive_file "
		}
		for group := path.Clean("/" + fields[2]); ; group = path.Dir(group) {
			dir := root + group
			used := number(dir+usage, "", 0, 0) - number(dir+"/memory.stat", cache, 0, 0)
			free = min(free, number(dir+limit, "", 0, unlimited)-max(used, 0))
			if group == "/" {
				break
			}
		}
	}
	var space unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &space) == nil && space.Cur < unlimited {
		mapped := number("/proc/self/statm", "", 0, 0) * int64(os.Getpagesize())
		free = min(free, (int64(space.Cur)-mapped)/2)
	}
	return max(free, 0)
}

// number reads a field of the first line that has a prefix.
func number(file, prefix string, field int, otherwise int64) int64 {
	text, _ := os.ReadFile(file) // a missing file has no lines
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, prefix); ok && len(strings.Fields(rest)) > field {
			if n, err := strconv.ParseInt(strings.Fields(rest)[field], 10, 64); err == nil {
				return n
			}
			break
		}
	}
	return otherwise
}
