package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Open returns the tree in the folder dir.
func Open(dir string) (*Tree, error) {
	if found, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; give the top of a source tree", dir, errors.Unwrap(err))
	} else if !found.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; give the top of a source tree", dir)
	}
	top, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	// The root's descriptor is closed when the tree is collected.
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", dir, errors.Unwrap(err))
	}
	return &Tree{Name: dir, store: &folder{root: root}}, nil
}

func realPath(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// folder is a store on disk.
type folder struct{ root *os.Root }

var errLeadsOut = errors.New("it is a link that leads out of the tree")

// resolve returns a name that the root will open. A root follows no absolute link,
// but a build makes such links from one place in its tree to another.
func (f *folder) resolve(name string) (string, fs.FileInfo, error) {
	found, err := f.root.Stat(name)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return name, found, err
	}
	target, errLinks := filepath.EvalSymlinks(filepath.Join(f.root.Name(), name))
	if errLinks != nil {
		return "", nil, errLinks
	}
	inside, err := filepath.Rel(f.root.Name(), target)
	if err != nil || !filepath.IsLocal(inside) {
		return "", nil, errLeadsOut
	}
	found, err = f.root.Stat(inside)
	return inside, found, err
}

func (f *folder) stat(name string) (info, error) {
	_, found, err := f.resolve(name)
	switch {
	case err != nil:
		return info{}, err
	case found.IsDir():
		return info{name: path.Base(name), dir: true}, nil
	case !found.Mode().IsRegular():
		return info{}, errors.New("it is not an ordinary file") // reading a pipe would never end
	}
	return info{name: path.Base(name), size: found.Size()}, nil
}

func (f *folder) read(name string) ([]byte, error) {
	name, _, err := f.resolve(name)
	if err != nil {
		return nil, err
	}
	return f.root.ReadFile(name)
}

// list leaves out links to folders, so that a walk of the tree ends.
func (f *folder) list(dir string) ([]string, error) {
	dir, found, err := f.resolve(dir)
	if err != nil {
		return nil, err
	}
	if !found.IsDir() {
		return nil, errors.New("it is not a folder")
	}
	entries, err := fs.ReadDir(f.root.FS(), filepath.ToSlash(dir))
	var names []string
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			if target, err := f.stat(path.Join(dir, entry.Name())); err != nil || target.dir {
				continue
			}
		}
		names = append(names, entry.Name())
	}
	return names, err
}
