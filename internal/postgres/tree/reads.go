package tree

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"
)

// Watched is a tree that notes every name that is asked for, found or not.
type Watched struct {
	tree *Tree

	mu    sync.Mutex
	names map[string]bool
}

// Watch returns a view of the tree in which nothing has been read yet.
func (t *Tree) Watch() *Watched { return &Watched{tree: t, names: map[string]bool{}} }

// Open implements fs.FS.
func (w *Watched) Open(name string) (fs.File, error) {
	w.mu.Lock()
	w.names[name] = true
	w.mu.Unlock()
	return w.tree.Open(name)
}

// Names returns those that have been asked for, in order.
func (w *Watched) Names() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Sorted(maps.Keys(w.names))
}

// Digest sums up what the tree has under each of names: a text, a list of files or
// nothing. A program that reads only these does the same on two trees with one digest.
func (t *Tree) Digest(names []string) [sha256.Size]byte {
	sum := sha256.New()
	for _, name := range names {
		text, isFile, _ := t.Text(name) // what cannot be read is as if it were not there
		_, _ = fmt.Fprintf(sum, "%q %t %d\n%s", name, isFile, len(text), text)
		if isFile {
			continue
		}
		entries, err := t.ReadDir(name)
		_, _ = fmt.Fprintln(sum, err == nil, len(entries))
		for _, entry := range entries {
			_, _ = fmt.Fprintf(sum, "%q", entry.Name())
		}
	}
	return [sha256.Size]byte(sum.Sum(nil))
}
