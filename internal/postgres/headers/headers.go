// Package headers makes a PostgreSQL source tree readable as C without building it.
//
// A build writes some headers with configure and Perl. Those scripts are a
// stranger's code, so they are never run. Each such header is written here instead,
// with the names in the tree's own lists, so that a misspelt name is still an error.
// An installed build's server headers have all of them but for the configuration,
// which is always this package's own.
package headers

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// The major versions that mc reads.
const oldest, newest = 16, 19

//go:embed include/pg_config.h
var configuration string

// Tree is a source tree, or an installed build's server headers.
type Tree struct {
	files fs.FS
	// Include is the folder that holds postgres.h.
	Include string
	// Version is as the tree spells it, such as 18.3 or 19devel.
	Version      string
	major, minor int
	installed    bool
}

// ErrNoTree says that a folder is not PostgreSQL's.
var ErrNoTree = errors.New("this is no PostgreSQL source tree: it has neither src/include/postgres.h nor an installed build's server headers")

var versionPatterns = []struct {
	file    string
	pattern *regexp.Regexp
}{
	{"configure.ac", regexp.MustCompile(`AC_INIT\(\[PostgreSQL\], *\[((\d+)(?:\.(\d+))?[\w.]*)\]`)},
	{"meson.build", regexp.MustCompile(`\bversion: *'((\d+)(?:\.(\d+))?[\w.]*)'`)},
	{"configure.in", regexp.MustCompile(`AC_INIT\(\[PostgreSQL\], *\[((\d+)(?:\.(\d+))?[\w.]*)\]`)},
	{"pg_config.h", regexp.MustCompile(`#define PG_VERSION "((\d+)(?:\.(\d+))?[\w.]*)`)},
}

// Open finds the headers and the version.
func Open(files fs.FS) (*Tree, error) {
	t := &Tree{files: files}
	for _, folder := range []string{"src/include", ".", "server", "include/server", "include/postgresql/server"} {
		if _, err := fs.Stat(files, path.Join(folder, "postgres.h")); err == nil {
			t.Include, t.installed = folder, folder != "src/include"
			return t, t.readVersion()
		}
	}
	return nil, ErrNoTree
}

func (t *Tree) readVersion() error {
	for _, place := range versionPatterns {
		name := place.file
		if t.installed {
			name = path.Join(t.Include, name)
		}
		found := place.pattern.FindStringSubmatch(t.text(name))
		if found == nil {
			continue
		}
		t.Version = found[1]
		t.major, _ = strconv.Atoi(found[2]) // digits, and too many are refused below
		t.minor, _ = strconv.Atoi(found[3]) // 0 in a development version
		if t.major < oldest || t.major > newest {
			return fmt.Errorf("this is PostgreSQL %s, and mc reads %d to %d", t.Version, oldest, newest)
		}
		return nil
	}
	return errors.New("cannot tell which version of PostgreSQL this is: neither configure.ac, meson.build nor pg_config.h says")
}

// text is empty for a file that is missing, which is then noticed by the names that it lacks.
func (t *Tree) text(name string) string {
	text, _ := fs.ReadFile(t.files, name)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func (t *Tree) header(name string) string { return t.text(path.Join(t.Include, name)) }

// Generated returns the text of a header that a build would write, by the name under which it is included.
func (t *Tree) Generated(name string) (text string, ok bool) {
	switch name {
	case "pg_config.h":
		return fmt.Sprintf("#define PG_VERSION %q\n#define PG_MAJORVERSION \"%d\"\n#define PG_MAJORVERSION_NUM %[2]d\n#define PG_VERSION_NUM %d\n%s",
			t.Version, t.major, 10000*t.major+t.minor, configuration), true
	case "pg_config_ext.h":
		return "#define PG_INT64_TYPE long int\n", true
	case "pg_config_os.h":
		return "", true
	case "mc_lwlocks.h":
		return t.lwlockList(), true
	}
	if t.installed {
		return "", false
	}
	if write := generators[name]; write != nil {
		return write(t), true
	}
	if catalog, ok := strings.CutSuffix(name, "_d.h"); ok && path.Dir(name) == "catalog" {
		text = t.catalog(catalog)
	}
	return text, text != ""
}
