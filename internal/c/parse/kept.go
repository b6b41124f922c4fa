package parse

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"modernc.org/cc/v4"
)

// Kept holds parsed units from one Read to the next, which parses again only those that
// would read something else. The zero value is ready. Programs that share units must not
// be used at the same time.
type Kept struct {
	mutex sync.Mutex
	units map[string]keptUnit
}

type keptUnit struct {
	ast *cc.AST
	// saw has each name that was looked up, since a new file can hide an old one.
	saw map[string]sight
}

// sight is a digest of what a look-up gave.
type sight [sha256.Size]byte

func sightOf(text []byte, err error) sight {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return sight{}
	case err != nil:
		return sight{1}
	}
	return sha256.Sum256(text)
}

// witness notes what one unit reads.
type witness struct {
	fs.FS
	saw map[string]sight
}

func (w witness) ReadFile(name string) ([]byte, error) {
	text, err := fs.ReadFile(w.FS, name)
	w.saw[name] = sightOf(text, err)
	return text, err
}

// isCurrent reads through sources, which thereby sees the look-ups that parsing would make.
func (u keptUnit) isCurrent(sources fs.FS) bool {
	for name, was := range u.saw {
		if sightOf(fs.ReadFile(sources, name)) != was {
			return false
		}
	}
	return u.ast != nil
}

// unit calls parse unless it has the unit as it now is. A nil Kept has none.
func (k *Kept) unit(sources Sources, files []string, parse func(Sources) (*cc.AST, error)) (*cc.AST, error) {
	if k == nil {
		return parse(sources)
	}
	key := fmt.Sprintf("%q %q", files, sources.Include)
	k.mutex.Lock()
	u := k.units[key]
	k.mutex.Unlock()
	if u.isCurrent(sources.FS) {
		return u.ast, nil
	}
	w := witness{sources.FS, map[string]sight{}}
	sources.FS = w
	ast, err := parse(sources)
	if err != nil {
		return nil, err
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.units == nil {
		k.units = map[string]keptUnit{}
	}
	k.units[key] = keptUnit{ast, w.saw}
	return ast, nil
}
