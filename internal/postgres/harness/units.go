package harness

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mc/mc"
	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/c"
)

const (
	// cFolder is beside a package's Go files, among which Go allows no C.
	cFolder = "c"
	// prelude is read before every unit.
	prelude = "prelude.h"
)

// layout is the harness's C, as its packages are met.
type layout struct {
	*files
	// folders gives each package's folder of C, by its name among the files, and disks the package's own folder.
	folders, disks map[string]string
	preludes, glue []string
	units          [][]string
	include        []string
}

// arrange works out the translation units: one for each file under check, with the
// harness's files that need its static names, and one for the rest of the harness's C.
func (f *files) arrange(goFiles []checker.File, h *c.Harness, also []string) (c.Sources, error) {
	f.macros = newMacros(h)
	l := &layout{files: f, folders: map[string]string{}, disks: map[string]string{}}
	// A package comes after those that it imports, so its C may use theirs.
	for _, file := range slices.Backward(importersFirst(goFiles)) {
		if err := l.addPackage(file); err != nil {
			return c.Sources{}, err
		}
	}
	for _, d := range slices.Backward(h.Directives) {
		if err := l.follow(d); err != nil {
			return c.Sources{}, fmt.Errorf("%s: %w", d.Place, err)
		}
	}
	if len(l.units) == 0 {
		return c.Sources{}, errors.New("this is no harness, since it names no C to check: add a line //mc:tree FILE.c or //mc:file FILE.c, or leave out --source")
	}
	for _, name := range also {
		if err := l.addFromTree(l.inTree(name), nil); err != nil {
			return c.Sources{}, fmt.Errorf("--also: %w", err)
		}
	}
	slices.SortStableFunc(l.units, func(a, b []string) int { return cmp.Compare(a[0], b[0]) })
	if len(l.glue) > 0 {
		l.units = append(l.units, l.glue)
	}
	for i, unit := range l.units {
		l.units[i] = slices.Concat(l.preludes, unit)
	}
	isHarness := func(name string) bool { return !f.isUnderCheck(name) }
	return c.Sources{FS: f, Units: l.units, IsHarness: isHarness, Include: append(l.include, generatedFolder, f.headers.Include)}, nil
}

func (l *layout) addPackage(file checker.File) error {
	m := mount{name: path.Join(strings.TrimPrefix(file.Package, module+"/"), cFolder), library: file.Library}
	var err error
	if file.Path == "" {
		m.files, err = fs.Sub(mc.Source(), m.name)
	} else {
		l.disks[file.Package] = filepath.Dir(file.Path)
		m.disk = filepath.Join(l.disks[file.Package], cFolder)
		m.name = path.Join(folderName(l.disks[file.Package]), cFolder)
		m.files, err = l.openFolder(m.disk)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	names, _ := fs.Glob(m.files, "*.[ch]") // the pattern is valid
	if len(names) == 0 {
		return nil
	}
	l.mounts, l.include, l.folders[file.Package] = append(l.mounts, m), append(l.include, m.name), m.name
	for _, name := range names {
		text, err := fs.ReadFile(m.files, name)
		if err != nil {
			return err
		}
		l.macros.learn(text)
		if name == prelude {
			l.preludes = append(l.preludes, path.Join(m.name, name))
		} else if path.Ext(name) == ".c" {
			l.glue = append(l.glue, path.Join(m.name, name))
		}
	}
	return nil
}

func folderName(dir string) string {
	abs, _ := filepath.Abs(dir) // the folder has been read
	return filepath.Base(abs)
}

func (l *layout) openFolder(dir string) (fs.FS, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	l.roots = append(l.roots, root)
	return root.FS(), nil
}

// follow carries out //mc:tree, //mc:tree-if-present or //mc:file, each "FILE.c [with GLUE.c...]".
func (l *layout) follow(d c.Directive) error {
	if d.Verb != "tree" && d.Verb != "tree-if-present" && d.Verb != "file" {
		return nil
	}
	if len(d.Args) == 0 || len(d.Args) > 1 && d.Args[1] != "with" {
		return fmt.Errorf("write //mc:%s FILE.c, or //mc:%[1]s FILE.c with GLUE.c", d.Verb)
	}
	var with []string
	for _, name := range d.Args[min(2, len(d.Args)):] {
		glue := path.Join(l.folders[d.Package], name)
		if !slices.Contains(l.glue, glue) {
			return fmt.Errorf("the folder %s beside this file has no %s, or another unit has taken it", cFolder, name)
		}
		l.glue, with = slices.DeleteFunc(l.glue, func(other string) bool { return other == glue }), append(with, glue)
	}
	if d.Verb == "file" {
		return l.addOwn(filepath.Join(l.disks[d.Package], filepath.FromSlash(d.Args[0])), with)
	}
	if err := l.addFromTree(d.Args[0], with); d.Verb == "tree" || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

type missingFile string

func (name missingFile) Error() string { return "the tree has no file " + string(name) }
func (missingFile) Unwrap() error      { return fs.ErrNotExist }

func (l *layout) addFromTree(name string, with []string) error {
	if _, err := fs.Stat(l.tree, name); err != nil {
		return missingFile(name)
	}
	l.addUnit(name, with)
	return nil
}

// inTree lets a user name a file by the end of its path, where that is enough.
func (l *layout) inTree(name string) string {
	name = path.Clean(filepath.ToSlash(name))
	for _, pattern := range []string{"", "src", "src/backend", "src/*", "src/backend/*", "src/backend/*/*"} {
		if found, _ := fs.Glob(l.tree, path.Join(pattern, name)); len(found) == 1 {
			return found[0]
		}
	}
	return name
}

// addOwn reads a file of the user's, and lets it include from its own folder.
func (l *layout) addOwn(file string, with []string) (err error) {
	m := mount{name: folderName(filepath.Dir(file)), disk: filepath.Dir(file), underCheck: true}
	if m.files, err = l.openFolder(m.disk); err != nil {
		return err
	}
	l.mounts = append(l.mounts, m)
	name := path.Join(m.name, filepath.Base(file))
	if found, _ := l.mounted(name); found == nil {
		return fmt.Errorf("there is no file of C named %s", file)
	}
	l.addUnit(name, with)
	return nil
}

func (l *layout) addUnit(name string, with []string) {
	i := slices.IndexFunc(l.units, func(unit []string) bool { return unit[0] == name })
	if i < 0 {
		i, l.units = len(l.units), append(l.units, []string{name})
	}
	l.units[i] = append(l.units[i], with...)
}
