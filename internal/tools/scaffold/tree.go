package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tree holds files by their slash-separated names.
type tree map[string][]byte

// topNames lists the files and folders at the top, the latter with a slash.
func (t tree) topNames() []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if top, _, nested := strings.Cut(name, "/"); nested {
			name = top + "/"
		}
		names = append(names, name)
	}
	return slices.Compact(names)
}

func (t tree) write(dir string) (_ []string, err error) {
	if err := t.refuseClash(dir); err != nil {
		return nil, err
	}
	var made []string
	defer func() {
		if err != nil {
			for _, path := range slices.Backward(made) {
				_ = os.Remove(path)
			}
		}
	}()
	for _, name := range slices.Sorted(maps.Keys(t)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := makeDirs(filepath.Dir(path), &made); err != nil {
			return nil, err
		}
		// An editor that jumps into the API's copy should not let it be edited.
		mode := fs.FileMode(0o666)
		if strings.HasPrefix(name, apiDir+"/") {
			mode = 0o444
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return nil, err
		}
		made = append(made, path)
		_, err = file.Write(t[name])
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
	}
	return t.topNames(), nil
}

func (t tree) refuseClash(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	top := t.topNames()
	for _, entry := range entries {
		name := entry.Name()
		if slices.Contains(top, name) || slices.Contains(top, name+"/") {
			return fmt.Errorf("%s exists, and mc new never overwrites; name another folder", filepath.Join(dir, name))
		}
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			return fmt.Errorf("%s would become part of the new model; name another folder", filepath.Join(dir, entry.Name()))
		}
	}
	return nil
}

// makeDirs is os.MkdirAll that adds what it makes to made.
func makeDirs(dir string, made *[]string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := makeDirs(filepath.Dir(dir), made); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	*made = append(*made, dir)
	return nil
}
