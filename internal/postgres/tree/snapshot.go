package tree

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

// PostgreSQL has some 8,000 entries. A few git objects can stand for billions.
const mostEntries = 1_000_000

// snapshot is a store of one git commit's files.
type snapshot struct {
	entries  map[string]object.TreeEntry
	children map[string][]string

	mu      sync.Mutex // the library's readers share their open files
	objects storer.EncodedObjectStorer
}

func newSnapshot(objects storer.EncodedObjectStorer, top *object.Tree) (*snapshot, error) {
	s := &snapshot{objects: objects, entries: map[string]object.TreeEntry{".": {Mode: filemode.Dir}}, children: map[string][]string{}}
	return s, s.add(".", top)
}

func (s *snapshot) add(dir string, folder *object.Tree) error {
	for _, entry := range folder.Entries {
		name := path.Join(dir, entry.Name)
		if entry.Mode == filemode.Submodule || path.Dir(name) != dir || name == dir {
			continue
		}
		if len(s.entries) == mostEntries {
			return fmt.Errorf("it has more than %d files", mostEntries)
		}
		s.entries[name], s.children[dir] = entry, append(s.children[dir], entry.Name)
		if entry.Mode != filemode.Dir {
			continue
		}
		inner, err := object.GetTree(s.objects, entry.Hash)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := s.add(name, inner); err != nil {
			return err
		}
	}
	return nil
}

// find follows links to files.
func (s *snapshot) find(name string) (object.TreeEntry, error) {
	const mostLinks = 8
	for links := range mostLinks {
		entry, found := s.entries[name]
		if !found || links > 0 && entry.Mode == filemode.Dir {
			return entry, fs.ErrNotExist
		}
		if entry.Mode != filemode.Symlink {
			return entry, nil
		}
		target, err := s.blob(entry.Hash)
		if err != nil {
			return entry, err
		}
		name = path.Join(path.Dir(name), string(target))
		if path.IsAbs(string(target)) || !fs.ValidPath(name) {
			return entry, errLeadsOut
		}
	}
	return object.TreeEntry{}, errors.New("it is a loop of links")
}

func (s *snapshot) stat(name string) (info, error) {
	entry, err := s.find(name)
	if err != nil || entry.Mode == filemode.Dir {
		return info{name: path.Base(name), dir: true}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// An object that a partial clone lacks is told of when it is read, not taken for no file.
	size, _ := s.objects.EncodedObjectSize(entry.Hash)
	return info{name: path.Base(name), size: size}, nil
}

func (s *snapshot) read(name string) ([]byte, error) {
	entry, err := s.find(name)
	if err != nil {
		return nil, err
	}
	return s.blob(entry.Hash)
}

func (s *snapshot) blob(hash plumbing.Hash) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	blob, err := object.GetBlob(s.objects, hash)
	if err != nil {
		return nil, fmt.Errorf("the repository lacks its text, as a partial clone may (%v)", err) //nolint:errorlint // it must not pass for a missing file
	}
	if blob.Size > largestFile {
		return nil, errTooLarge
	}
	reader, err := blob.Reader()
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()
	return io.ReadAll(reader)
}

func (s *snapshot) list(dir string) ([]string, error) {
	if s.entries[dir].Mode != filemode.Dir {
		return nil, fs.ErrNotExist
	}
	return s.children[dir], nil
}
