// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what fill writes. If anything fails, or
// the program dies, the old file stays. Its permissions are kept, and a link is
// followed. A device or a pipe is written in place.
func Write(path string, fill func(io.Writer) error) error {
	return describe(path, write(path, createBeside, fill, func() error { return nil }))
}

// WriteLarge is Write for a file that one program at a time saves again and again.
// Its temporary file has a fixed name, so that crashes leave at most one. ready is
// called when the new file is whole, just before it takes the old one's place.
func WriteLarge(path string, fill func(io.Writer) error, ready func() error) error {
	create := func(dest string) (*os.File, error) {
		_ = os.Remove(beside(dest, "partial")) // if it stays, creating it fails
		return createNew(beside(dest, "partial"))
	}
	return describe(path, write(path, create, fill, ready))
}

// Probe reports whether Write could make the file, and leaves nothing behind.
func Probe(path string) error {
	dest, old, err := resolve(path)
	if err != nil || isSpecial(old) {
		return describe(path, err)
	}
	file, err := createBeside(dest)
	if err != nil {
		return describe(path, err)
	}
	return describe(path, errors.Join(file.Close(), os.Remove(file.Name())))
}

func write(path string, create func(dest string) (*os.File, error), fill func(io.Writer) error, ready func() error) (err error) {
	dest, old, err := resolve(path)
	if err != nil {
		return err
	}
	if isSpecial(old) {
		return writeInPlace(path, fill)
	}
	file, err := create(dest)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = file.Close()
			_ = os.Remove(file.Name())
		}
	}()
	if old != nil {
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := buffered(file, fill); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := ready(); err != nil {
		return err
	}
	return os.Rename(file.Name(), dest)
}

func writeInPlace(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(file, fill), file.Close())
}

func buffered(w io.Writer, fill func(io.Writer) error) error {
	buffer := bufio.NewWriter(w)
	if err := fill(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// resolve follows links to the file to replace. old is nil if there is none yet.
func resolve(path string) (dest string, old fs.FileInfo, err error) {
	old, err = os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil, nil
	case err != nil:
		return "", nil, err
	case old.IsDir():
		return "", nil, errors.New("it is a folder")
	case isSpecial(old):
		return path, old, nil
	}
	dest, err = filepath.EvalSymlinks(path)
	return dest, old, err
}

func isSpecial(info fs.FileInfo) bool { return info != nil && !info.Mode().IsRegular() }

func createBeside(dest string) (*os.File, error) {
	return createNew(filepath.Join(filepath.Dir(dest), ".mc-"+rand.Text()[:10]+".tmp"))
}

// beside names a hidden file that belongs to dest.
func beside(dest, ending string) string {
	return filepath.Join(filepath.Dir(dest), "."+filepath.Base(dest)+"."+ending)
}

func createNew(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// describe names the user's file in place of the temporary one.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
