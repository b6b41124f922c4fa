package offheap

import (
	"fmt"
	"testing"
	"testing/fstest"
)

func TestCgroupsBoundWhatIsAvailable(t *testing.T) {
	const mib, v2, v1 = 1 << 20, "sys/fs/cgroup/", "sys/fs/cgroup/memory/"
	size := func(n int64) string { return fmt.Sprintln(n * mib) }
	for _, c := range []struct {
		name, groups string
		files        map[string]string
		want         int64
	}{
		{"no cgroup", "", nil, 16384},
		{"no limit", "0::/job\n", map[string]string{v2 + "job/memory.max": "max\n", v2 + "job/memory.high": "max\n"}, 16384},
		{"full of cache", "0::/job\n", map[string]string{
			v2 + "job/memory.max": size(4096), v2 + "job/memory.current": size(4090),
			v2 + "job/memory.stat": "anon " + size(90) + "inactive_file " + size(20) + "active_file " + size(3900) + "slab_reclaimable " + size(80),
		}, 4006},
		{"full of files in memory, which are no cache", "0::/job\n", map[string]string{
			v2 + "job/memory.max": size(4096), v2 + "job/memory.current": size(4000),
			v2 + "job/memory.stat": "file " + size(4000) + "shmem " + size(4000) + "active_file 0\n",
		}, 96},
		{"memory.high of a parent", "0::/slice/job\n", map[string]string{
			v2 + "slice/job/memory.max": size(4096), v2 + "slice/memory.high": size(1024), v2 + "slice/memory.current": size(24),
		}, 1000},
		{"a container that sees its own group as the root", "0::/../elsewhere\n", map[string]string{v2 + "memory.max": size(512)}, 512},
		{"version 1, full of cache", "5:cpu:/other\n4:memory:/job\n0::/\n", map[string]string{
			v1 + "job/memory.limit_in_bytes": size(4096), v1 + "job/memory.usage_in_bytes": size(4096), v1 + "other/memory.limit_in_bytes": size(1),
			v1 + "job/memory.stat": "active_file 0\ntotal_inactive_file " + size(100) + "total_active_file " + size(3900),
		}, 4000},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemAvailable:   16777216 kB\n")}, "proc/self/cgroup": {Data: []byte(c.groups)}}
		for name, text := range c.files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := availableUnder(root); got != c.want*mib {
			t.Errorf("%s: %d MiB are available, want %d", c.name, got/mib, c.want)
		}
	}
}
