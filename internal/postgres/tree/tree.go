// Package tree reads source trees that may be a stranger's: a folder, a git revision,
// or either with patches applied in memory. Each is an fs.FS from which no link or
// path leads out. Nothing in a tree is run, and nothing is written into it.
package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// The largest C file in PostgreSQL, a generated parser, has about 3 MB.
const largestFile = 32 << 20

var errTooLarge = fmt.Errorf("it is larger than %d MiB", largestFile>>20)

// Tree is a read-only set of files. It is safe for concurrent use.
type Tree struct {
	// Name is how messages refer to the tree.
	Name string

	store store
	// edits lies over the store. A nil text is a file that has been deleted.
	edits map[string][]byte
}

// store is where a tree's files are kept. Its names are valid by fs.ValidPath.
type store interface {
	stat(name string) (info, error)
	read(name string) ([]byte, error)
	// list returns the names in a folder.
	list(dir string) ([]string, error)
}

// With returns a tree in which the file has this text.
func (t *Tree) With(name string, text []byte) *Tree {
	edited := t.copy()
	edited.edits[name] = append([]byte{}, text...)
	return edited
}

func (t *Tree) copy() *Tree {
	edits := map[string][]byte{}
	maps.Copy(edits, t.edits)
	return &Tree{Name: t.Name, store: t.store, edits: edits}
}

// Stat implements fs.StatFS.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	found, err := t.stat(name)
	if err != nil {
		return nil, pathError("stat", name, err)
	}
	return found, nil
}

func (t *Tree) stat(name string) (info, error) {
	switch text, edited := t.edits[name]; {
	case !fs.ValidPath(name):
		return info{}, fs.ErrInvalid
	case edited && text == nil:
		return info{}, fs.ErrNotExist
	case edited:
		return info{name: path.Base(name), size: int64(len(text))}, nil
	case len(t.editedIn(name)) > 0:
		return info{name: path.Base(name), dir: true}, nil
	}
	return t.store.stat(name)
}

// editedIn returns the names in dir of the edited files, and of the folders that hold some.
func (t *Tree) editedIn(dir string) (names []string) {
	for name, text := range t.edits {
		if rest, inside := strings.CutPrefix(name, dir+"/"); text != nil && (inside || dir == ".") {
			first, _, _ := strings.Cut(rest, "/")
			names = append(names, first)
		}
	}
	return names
}

// ReadFile implements fs.ReadFileFS.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	found, err := t.stat(name)
	switch {
	case err != nil:
		return nil, pathError("open", name, err)
	case found.dir:
		return nil, pathError("open", name, errors.New("it is a folder"))
	case found.size > largestFile:
		return nil, pathError("open", name, errTooLarge)
	case t.edits[name] != nil:
		return bytes.Clone(t.edits[name]), nil
	}
	text, err := t.store.read(name)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return text, nil
}

// ReadDir implements fs.ReadDirFS. It leaves out what cannot be opened: devices,
// pipes, and links that dangle or lead out of the tree.
func (t *Tree) ReadDir(dir string) ([]fs.DirEntry, error) {
	if _, err := t.stat(dir); err != nil {
		return nil, pathError("open", dir, err)
	}
	names, err := t.store.list(dir)
	edited := t.editedIn(dir)
	if err != nil && edited == nil {
		return nil, pathError("open", dir, err)
	}
	var entries []fs.DirEntry
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, edited)))) {
		if found, err := t.stat(path.Join(dir, name)); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(found))
		}
	}
	return entries, nil
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	found, err := t.stat(name)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	if found.dir {
		entries, err := t.ReadDir(name)
		if err != nil {
			return nil, err
		}
		return &openFolder{info: found, entries: entries}, nil
	}
	text, err := t.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return &openFile{info: found, Reader: bytes.NewReader(text)}, nil
}

func pathError(op, name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

// info is an fs.FileInfo.
type info struct {
	name string
	size int64
	dir  bool
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) IsDir() bool        { return i.dir }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) Sys() any           { return nil }

func (i info) Mode() fs.FileMode {
	if i.dir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type openFile struct {
	info info
	*bytes.Reader
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFile) Close() error               { return nil }

type openFolder struct {
	info    info
	entries []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openFolder) Close() error               { return nil }
func (f *openFolder) Read([]byte) (int, error)   { return 0, errors.New("it is a folder") }

func (f *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.entries) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.entries) {
		n = len(f.entries)
	}
	batch := f.entries[:n]
	f.entries = f.entries[n:]
	return batch, nil
}
