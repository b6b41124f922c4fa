package load

import (
	"errors"
	"go/token"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/mc/mc/checker/internal/fault"
)

// A model means what Go would build. Where a go.mod decides that, mc follows it as
// far as folders on disk go, and refuses the rest.

// module is a go.mod, and the folder that it stands in.
type module struct {
	path, dir string
	file      *modfile.File
}

// readModule returns nil if the folder has no go.mod.
func readModule(dir string) (*module, error) {
	name := filepath.Join(dir, "go.mod")
	if !isFile(name) {
		return nil, nil
	}
	text, err := readFile(name)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, text.Text, nil)
	if list, ok := errors.AsType[modfile.ErrorList](err); ok {
		return nil, fault.At(token.Position{Filename: name, Line: list[0].Pos.Line}, "%v", list[0].Err)
	} else if err != nil {
		return nil, unreadable(name, err)
	}
	m := &module{dir: dir, file: file}
	if file.Module != nil {
		m.path = file.Module.Mod.Path
	}
	return m, nil
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// language returns the module's version of Go if its loops share one variable among
// their rounds. Later versions differ from mc's only in what they refuse.
func (m *module) language() string {
	if m == nil || m.file.Go == nil || version.Compare("go"+m.file.Go.Version, "go1.22") >= 0 {
		return ""
	}
	return version.Lang("go" + m.file.Go.Version)
}

// provider returns the module that has a package: this one, one that it replaces by
// a folder, or nil. mc's own packages are never replaced.
func (m *module) provider(importPath string) (*module, error) {
	if m == nil {
		return nil, nil
	}
	var best *modfile.Require
	for _, required := range m.file.Require {
		if _, ok := within(importPath, required.Mod.Path); ok && required.Mod.Path != Module && (best == nil || len(required.Mod.Path) > len(best.Mod.Path)) {
			best = required
		}
	}
	_, own := within(importPath, m.path)
	switch {
	case best != nil && (!own || len(best.Mod.Path) > len(m.path)):
		return m.replacement(best)
	case own:
		return m, nil
	}
	return nil, nil
}

func (m *module) replacement(required *modfile.Require) (*module, error) {
	// A line that names the version wins over one that does not.
	var found *modfile.Replace
	for _, r := range m.file.Replace {
		if r.Old == required.Mod || r.Old.Path == required.Mod.Path && r.Old.Version == "" && found == nil {
			found = r
		}
	}
	if found == nil || found.New.Version != "" {
		return nil, fault.New("it is in module %s, and mc downloads nothing: replace that by a folder in go.mod", required.Mod.Path)
	}
	if override := m.override(); override != "" {
		return nil, fault.New("%s may give Go another copy of module %s, and mc does not read it", override, required.Mod.Path)
	}
	dir := filepath.FromSlash(found.New.Path)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(m.dir, dir)
	}
	other, err := readModule(dir)
	if err != nil {
		return nil, err
	}
	if other == nil {
		return nil, fault.New("go.mod replaces %s by %s, which has no go.mod", required.Mod.Path, dir)
	}
	other.path = required.Mod.Path
	return other, nil
}

// override returns a file that Go would heed before the module's replace lines, or "".
func (m *module) override() string {
	candidates := []string{filepath.Join(m.dir, "vendor", "modules.txt")}
	for dir, err := filepath.Abs(m.dir); err == nil; dir = filepath.Dir(dir) {
		candidates = append(candidates, filepath.Join(dir, "go.work"))
		if dir == filepath.Dir(dir) {
			break
		}
	}
	if i := slices.IndexFunc(candidates, isFile); i >= 0 {
		return candidates[i]
	}
	return ""
}

// readPackage refuses a folder that belongs to a module of its own.
func (m *module) readPackage(importPath string) ([]File, error) {
	rest, _ := within(importPath, m.path)
	dir := m.dir
	for part := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '/' }) {
		dir = filepath.Join(dir, part)
		if isFile(filepath.Join(dir, "go.mod")) {
			return nil, fault.New("%s is a module of its own: require it in go.mod, and replace it by that folder", dir)
		}
	}
	return readFolder(dir)
}
