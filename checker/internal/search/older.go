package search

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/mc/mc/checker/internal/fault"
)

// olderSearch is a checkpoint that stands at the path to be saved to, and that this
// search does not go on from. It may be days of work, so it is moved aside.
type olderSearch struct {
	path string
	// keptAs is where it has been moved to, once it has.
	keptAs string
}

// findOlder returns nil if the first save would replace nothing of value.
func (c Checkpoint) findOlder(resumed *checkpointFile) (*olderSearch, error) {
	info, err := os.Stat(c.Path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, nil //nolint:nilerr // saving tells of a bad path
	}
	if resumed != nil {
		if source, err := resumed.file.Stat(); err == nil && os.SameFile(info, source) {
			return nil, nil
		}
	}
	file, err := os.Open(c.Path)
	if err != nil {
		return nil, fault.New("cannot read checkpoint %s: %v", c.Path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, int64(len(checkpointMagic)))) // an unreadable file is moved aside too
	if !strings.HasPrefix(checkpointMagic, string(head)) {
		return nil, fault.New("%s is not a checkpoint of mc's, so it is not replaced; name another file", c.Path)
	}
	return &olderSearch{path: c.Path}, nil
}

// moveAside gives the older search the first free name of PATH.1, PATH.2 and so on.
func (o *olderSearch) moveAside() error {
	for n := 1; o != nil && o.keptAs == ""; n++ {
		name := fmt.Sprintf("%s.%d", o.path, n)
		if _, err := os.Lstat(name); err == nil {
			continue
		}
		if err := os.Rename(o.path, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		o.keptAs = name
	}
	return nil
}

func (o *olderSearch) remarks() []string {
	if o == nil || o.keptAs == "" {
		return nil
	}
	return []string{fmt.Sprintf("%s held an older search, which is kept as %s", o.path, o.keptAs)}
}
