package harness

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/c"
	"github.com/mc/mc/internal/postgres/headers"
)

// generatedFolder holds the headers that a build would write.
const generatedFolder = "mc-generated"

// files is all that the translator can read: the tree under its own paths, and
// the other folders under names of their own.
type files struct {
	tree    *recorder
	headers *headers.Tree
	mounts  []mount
	edits   map[string][]byte
	macros  *macros
	roots   []*os.Root
	// texts holds a func() ([]byte, error) for each name, since most units read the same headers.
	texts sync.Map
}

// mount is a folder of a harness's C, or of the user's own.
type mount struct {
	name  string
	files fs.FS
	// disk is empty for a folder that is built in.
	disk string
	// library is true if traces show its steps at the caller's line, and
	// underCheck if it holds the C that is checked.
	library, underCheck bool
}

func newFiles(tree fs.FS) *files {
	return &files{tree: &recorder{FS: tree, opened: map[string]bool{}}}
}

func (f *files) close() {
	for _, root := range f.roots {
		_ = root.Close() // it was only read
	}
}

// mounted finds the folder that has a file, and the file's name there.
func (f *files) mounted(name string) (*mount, string) {
	for i, m := range f.mounts {
		if rest, ok := strings.CutPrefix(name, m.name+"/"); ok && (path.Ext(rest) == ".c" || path.Ext(rest) == ".h") {
			if _, err := fs.Stat(m.files, rest); err == nil {
				return &f.mounts[i], rest
			}
		}
	}
	return nil, ""
}

func (f *files) readMounted(m *mount, name string) ([]byte, error) {
	if text, edited := f.edits[path.Join(m.name, name)]; edited {
		return text, nil
	}
	return fs.ReadFile(m.files, name)
}

func (f *files) isUnderCheck(name string) bool {
	m, _ := f.mounted(name)
	return m == nil || m.underCheck
}

func (f *files) calledUnderCheck(calls []c.Call) (names []string) {
	for _, call := range calls {
		if f.isUnderCheck(call.File) {
			names = append(names, call.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// original is a file as its author wrote it.
func (f *files) original(name string) checker.File {
	file := checker.File{Name: name}
	if m, rest := f.mounted(name); m == nil {
		file.Text, _ = fs.ReadFile(f.tree, name) // it has been read before
	} else {
		file.Text, _ = f.readMounted(m, rest) // as above
		file.Library = m.library
		if m.disk != "" {
			file.Path = filepath.Join(m.disk, filepath.FromSlash(rest))
		}
	}
	file.Text = bytes.ReplaceAll(file.Text, []byte("\r\n"), []byte("\n"))
	return file
}

func (f *files) Open(name string) (fs.File, error) {
	text, err := f.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return fstest.MapFS{"file": {Data: text}}.Open("file")
}

func (f *files) ReadFile(name string) ([]byte, error) {
	once, _ := f.texts.LoadOrStore(name, sync.OnceValues(func() ([]byte, error) { return f.read(name) }))
	text, err := once.(func() ([]byte, error))()
	return bytes.Clone(text), err
}

func (f *files) read(name string) ([]byte, error) {
	if header, ok := strings.CutPrefix(name, generatedFolder+"/"); ok {
		if text, ok := f.headers.Generated(header); ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
	if m, rest := f.mounted(name); m != nil {
		return f.readMounted(m, rest)
	}
	// A configured tree has its own, beside the headers that include them.
	if header, ok := strings.CutPrefix(name, strings.TrimPrefix(f.headers.Include+"/", "./")); ok {
		if text, err := f.ReadFile(path.Join(generatedFolder, header)); err == nil {
			return text, nil
		}
	}
	text, err := fs.ReadFile(f.tree, name)
	if err != nil {
		return nil, err
	}
	return f.macros.replaceIn(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))), nil
}

// recorder notes which files of a tree are read.
type recorder struct {
	fs.FS
	mutex  sync.Mutex
	opened map[string]bool
}

func (r *recorder) ReadFile(name string) ([]byte, error) {
	text, err := fs.ReadFile(r.FS, name)
	if err == nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.opened[name] = true
	}
	return text, err
}

func (r *recorder) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(r.FS, name) }

func (r *recorder) read() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Sorted(maps.Keys(r.opened))
}
