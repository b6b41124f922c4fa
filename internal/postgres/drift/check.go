package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/mc/mc/internal/base/atomicfile"
)

// DefaultLockFile is the lock file that is read, if there is one, when none is named.
const DefaultLockFile = "mc.lock"

// Options controls Check.
type Options struct {
	// LockFile adds to the built-in digests. Release replaces the tree's own name.
	LockFile, Release string
	// Accept first records the tree in the lock file.
	Accept bool
}

// Check holds the tree in dir against the recorded releases, and returns the tree's
// name too. Once ctx has ended it records nothing, and returns the context's error.
func Check(ctx context.Context, dir string, mirrors []Mirror, o Options) (_ Comparison, release string, _ error) {
	builtin, err := Builtin()
	if err != nil {
		return Comparison{}, "", err
	}
	own, err := o.readLock()
	if err != nil {
		return Comparison{}, "", err
	}
	tree, err := OpenTree(dir)
	if err != nil {
		return Comparison{}, "", err
	}
	tree.Release = cmp.Or(o.Release, tree.Release)
	survey, err := NewSurvey(tree, mirrors, builtin.With(own.Releases...))
	if err != nil {
		return Comparison{}, "", err
	}
	if o.Accept {
		if own, err = o.record(ctx, survey); err != nil {
			return Comparison{}, "", err
		}
		if survey, err = NewSurvey(tree, mirrors, builtin.With(own.Releases...)); err != nil {
			return Comparison{}, "", err
		}
	}
	return survey.Compare(), tree.Release, nil
}

// Path is the lock file's.
func (o Options) Path() string { return cmp.Or(o.LockFile, DefaultLockFile) }

// readLock takes a missing file for an empty one, unless it was named to be read.
func (o Options) readLock() (Lock, error) {
	text, err := os.ReadFile(o.Path())
	switch {
	case errors.Is(err, fs.ErrNotExist) && (o.Accept || o.LockFile == ""):
		return Lock{}, nil
	case err != nil:
		return Lock{}, fmt.Errorf("cannot read the lock file: %w", err)
	}
	return ReadLock(o.Path(), text)
}

// record reads the lock file again, since another mc may have added to it during the survey.
func (o Options) record(ctx context.Context, survey *Survey) (own Lock, err error) {
	release, err := survey.Release()
	if err != nil {
		return own, err
	}
	err = atomicfile.Exclusively(ctx, o.Path(), func() error {
		if own, err = o.readLock(); err != nil {
			return err
		}
		own = own.With(release)
		return atomicfile.Write(o.Path(), own.Write)
	})
	return own, err
}
