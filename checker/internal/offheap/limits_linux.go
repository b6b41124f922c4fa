package offheap

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/base/addressspace"
)

const unlimited = math.MaxInt64 >> 11

// Resident returns the bytes of memory that the program occupies.
func Resident() int64 {
	return number(os.DirFS("/"), "proc/self/statm", "", 1, 0) * int64(os.Getpagesize())
}

// Available returns how many more bytes the machine, the program's cgroups and
// its address-space limit allow.
func Available() int64 {
	free := availableUnder(os.DirFS("/"))
	if left, limited := addressspace.Left(); limited {
		free = min(free, left/2) // arrays are mapped well ahead of their use
	}
	return max(free, 0)
}

// controller names the files of one version of the cgroups' memory controller.
type controller struct {
	root, usage string
	limits      []string
	// reclaimable lists the lines of memory.stat that count what the kernel gives up when asked.
	reclaimable []string
}

// controllers is keyed by the middle field of a line in /proc/self/cgroup.
var controllers = map[string]controller{
	// Past memory.high a program is not killed, but it is slowed almost to a stop.
	"":       {"sys/fs/cgroup", "memory.current", []string{"memory.max", "memory.high"}, []string{"inactive_file", "active_file", "slab_reclaimable"}},
	"memory": {"sys/fs/cgroup/memory", "memory.usage_in_bytes", []string{"memory.limit_in_bytes"}, []string{"total_inactive_file", "total_active_file"}},
}

func availableUnder(root fs.FS) int64 {
	free := number(root, "proc/meminfo", "MemAvailable:", 0, unlimited) << 10
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without the file there is no cgroup
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		name, group, _ := strings.Cut(rest, ":")
		c, known := controllers[name]
		for group = path.Clean("/" + group); known; group = path.Dir(group) {
			free = min(free, c.room(root, path.Join(c.root, group)))
			if group == "/" {
				break
			}
		}
	}
	return free
}

// room is how much more the programs of one cgroup may take.
func (c controller) room(root fs.FS, dir string) int64 {
	limit, used := int64(unlimited), number(root, path.Join(dir, c.usage), "", 0, 0)
	for _, file := range c.limits {
		limit = min(limit, number(root, path.Join(dir, file), "", 0, unlimited))
	}
	for _, name := range c.reclaimable {
		used -= number(root, path.Join(dir, "memory.stat"), name+" ", 0, 0)
	}
	return limit - max(used, 0)
}

// number reads a field of the first line that has a prefix.
func number(root fs.FS, file, prefix string, field int, otherwise int64) int64 {
	text, _ := fs.ReadFile(root, file) // a missing file has no lines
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
