package review

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/mc/mc/internal/base/atomicfile"
)

const (
	cacheVersion = 1
	// An entry that has not been used for this long is removed.
	cacheLife = 30 * 24 * time.Hour
)

// cache keeps finished searches, one gzipped JSON file each. An entry is named after all
// that its result depends on, mc's own executable included, so none is ever stale. One
// that cannot be read or written only costs a search. A nil cache keeps nothing.
type cache struct {
	dir     string
	program []byte
}

type cacheEntry struct {
	Version int    `json:"version"`
	Key     string `json:"key"`
	searched
}

// DefaultCacheDir is $MC_CACHE, or else mc's folder in the user's cache, or else empty.
func DefaultCacheDir() string {
	if dir := os.Getenv("MC_CACHE"); dir != "" {
		return dir
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "mc")
	}
	return ""
}

func openCache(dir string) *cache {
	if dir == "" {
		return nil
	}
	c := &cache{dir: filepath.Join(dir, fmt.Sprintf("review-%d", cacheVersion))}
	var err error
	if c.program, err = executableDigest(); err != nil || os.MkdirAll(c.dir, 0o700) != nil {
		return nil
	}
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
	return c
}

func executableDigest() ([]byte, error) {
	name, err := os.Executable()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return sum.Sum(nil), errors.Join(err, file.Close())
}

func (c *cache) path(key string) string {
	return filepath.Join(c.dir, fmt.Sprintf("%x.json.gz", sha256.Sum256(fmt.Appendf(nil, "%x %s", c.program, key))))
}

func (c *cache) get(key string) (searched, bool) {
	if c == nil {
		return searched{}, false
	}
	entry, err := readEntry(c.path(key))
	if err != nil || entry.Version != cacheVersion || entry.Key != key {
		return searched{}, false
	}
	_ = os.Chtimes(c.path(key), time.Time{}, time.Now())
	entry.Outcome.Cached = true
	return entry.searched, true
}

// readEntry reads to the end, where gzip has its checksum.
func readEntry(path string) (entry cacheEntry, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return entry, err
	}
	defer func() { _ = file.Close() }()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return entry, err
	}
	text, err := io.ReadAll(unpacked)
	if err != nil {
		return entry, err
	}
	err = json.Unmarshal(text, &entry)
	return entry, err
}

func (c *cache) put(key string, found searched) {
	if c == nil {
		return
	}
	_ = atomicfile.Write(c.path(key), func(w io.Writer) error {
		packed := gzip.NewWriter(w)
		return errors.Join(json.NewEncoder(packed).Encode(cacheEntry{cacheVersion, key, found}), packed.Close())
	})
}
