package drift

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mc/mc/internal/postgres/csource"
)

const lockVersion = 1

// Lock is the releases that models were read against. It holds names and digests, and no C.
type Lock struct {
	Releases []Release
}

// Release is one source tree as it was reviewed.
type Release struct {
	Name string `toml:"name"`
	// Functions is keyed by Mirror.Key.
	Functions map[string]Record `toml:"functions"`
	// Callers lists, for each primitive, the logical-replication functions that call it.
	Callers map[string][]string `toml:"callers"`
}

// Record is a mirrored function in one release.
type Record struct {
	Path   string `toml:"path,omitempty"`
	Digest string `toml:"digest,omitempty"`
	// Absent is true if the release has no such function.
	Absent bool `toml:"absent,omitempty"`
}

//go:embed builtin.lock
var builtin []byte

// Builtin returns the lock of the built-in models.
func Builtin() (Lock, error) { return ReadLock("builtin.lock", builtin) }

var (
	digestPattern  = regexp.MustCompile(fmt.Sprintf(`^[0-9a-f]{%d}$`, csource.DigestLength))
	releasePattern = regexp.MustCompile(`^\w[\w.+/-]{0,99}$`)
	// These need no escapes in TOML.
	pathPattern = regexp.MustCompile(`^[^\x00-\x1f\x7f'\x{fffd}]+$`)
	namePattern = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// ReadLock parses text. Errors call it name.
func ReadLock(name string, text []byte) (Lock, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	// The version comes first: a later format's fields are no mistake of the user's.
	var header struct{ Version int }
	if err := toml.Unmarshal(text, &header); err != nil {
		if wrongType.MatchString(strings.TrimPrefix(err.Error(), "toml: ")) {
			return Lock{}, fmt.Errorf("%w; write version = %d", placed(name, err), lockVersion)
		}
		return Lock{}, placed(name, err)
	}
	switch {
	case header.Version < 1:
		return Lock{}, fmt.Errorf("%s: not a lock file: it has no line \"version = %d\"", name, lockVersion)
	case header.Version > lockVersion:
		return Lock{}, fmt.Errorf("%s: version %d needs a newer mc; this one reads version %d", name, header.Version, lockVersion)
	}

	var file struct {
		Version  int       `toml:"version"`
		Releases []Release `toml:"release"`
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file); err != nil {
		return Lock{}, placed(name, err)
	}
	lock := Lock{file.Releases}
	if err := lock.validate(); err != nil {
		return Lock{}, fmt.Errorf("%s: %w", name, err)
	}
	return lock, nil
}

// wrongType matches the decoder's complaints that name Go's types.
var wrongType = regexp.MustCompile(`^cannot (?:decode|store) (?:TOML |an? )?([\w -]+?) (?:into|in) `)

func placed(name string, err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok && len(strict.Errors) > 0 {
		line, column := strict.Errors[0].Position()
		return fmt.Errorf("%s:%d:%d: unknown key %q", name, line, column, strings.Join(strict.Errors[0].Key(), "."))
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if match := wrongType.FindStringSubmatch(message); match != nil {
		message = fmt.Sprintf("this key does not take a value of type %s", match[1])
	}
	if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := decoding.Position()
		return fmt.Errorf("%s:%d:%d: %s", name, line, column, message)
	}
	return fmt.Errorf("%s: %s", name, message)
}

func (l Lock) validate() error {
	seen := map[string]bool{}
	for _, r := range l.Releases {
		if !releasePattern.MatchString(r.Name) {
			return fmt.Errorf("%q cannot name a release: use letters, digits and . + / - as in 18.3+mypatch", r.Name)
		}
		if seen[r.Name] {
			return fmt.Errorf("release %s is recorded twice", r.Name)
		}
		seen[r.Name] = true
		if err := r.validate(); err != nil {
			return fmt.Errorf("release %s: %w", r.Name, err)
		}
	}
	return nil
}

func (r Release) validate() error {
	for _, key := range slices.Sorted(maps.Keys(r.Functions)) {
		switch record := r.Functions[key]; {
		case !keyPattern.MatchString(key):
			return fmt.Errorf("%q is not FILE:FUNCTION", key)
		case record == Record{Absent: true}:
		case record.Absent:
			return fmt.Errorf("%s is absent, and so can have no path or digest", key)
		case !fs.ValidPath(record.Path) || !pathPattern.MatchString(record.Path):
			return fmt.Errorf("%s has the path %q; want a plain one inside the tree", key, record.Path)
		case !digestPattern.MatchString(record.Digest):
			return fmt.Errorf("%s has the digest %q; want %d hexadecimal digits", key, record.Digest, csource.DigestLength)
		}
	}
	for _, primitive := range slices.Sorted(maps.Keys(r.Callers)) {
		if !namePattern.MatchString(primitive) {
			return fmt.Errorf("%q is not the name of a C function", primitive)
		}
		for _, caller := range r.Callers[primitive] {
			if !pathPattern.MatchString(caller) {
				return fmt.Errorf("%q, a caller of %s, is not FILE:FUNCTION", caller, primitive)
			}
		}
	}
	return nil
}

// Write writes the lock with one function to a line, so that its diffs can be read.
func (l Lock) Write(w io.Writer) error {
	if err := l.validate(); err != nil {
		return err
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "# The C functions that the models were read against. Written by mc drift --accept.\nversion = %d\n", lockVersion)
	for _, r := range l.Releases {
		fmt.Fprintf(&out, "\n[[release]]\nname = '%s'\n\n[release.functions]\n", r.Name)
		for _, key := range slices.Sorted(maps.Keys(r.Functions)) {
			if record := r.Functions[key]; record.Absent {
				fmt.Fprintf(&out, "'%s' = { absent = true }\n", key)
			} else {
				fmt.Fprintf(&out, "'%s' = { digest = '%s', path = '%s' }\n", key, record.Digest, record.Path)
			}
		}
		out.WriteString("\n[release.callers]\n")
		for _, primitive := range slices.Sorted(maps.Keys(r.Callers)) {
			fmt.Fprintf(&out, "%s = [", primitive)
			for _, caller := range r.Callers[primitive] {
				fmt.Fprintf(&out, "\n  '%s',", caller)
			}
			if len(r.Callers[primitive]) > 0 {
				out.WriteString("\n")
			}
			out.WriteString("]\n")
		}
	}
	_, err := out.WriteTo(w)
	return err
}

// With returns the lock with releases added. What they record replaces, function
// by function, what it has under the same name.
func (l Lock) With(releases ...Release) Lock {
	all := slices.Clone(l.Releases)
	for _, added := range releases {
		i := slices.IndexFunc(all, func(r Release) bool { return r.Name == added.Name })
		if i < 0 {
			all = append(all, added)
			continue
		}
		all[i].Functions = union(all[i].Functions, added.Functions)
		all[i].Callers = union(all[i].Callers, added.Callers)
	}
	return Lock{all}
}

func union[V Record | []string](older, newer map[string]V) map[string]V {
	both := map[string]V{}
	maps.Copy(both, older)
	maps.Copy(both, newer)
	return both
}

// lastSeen returns the latest record of the function that has a digest.
func (l Lock) lastSeen(m Mirror) (Record, bool) {
	for _, r := range slices.Backward(l.Releases) {
		if record := r.Functions[m.Key()]; record.Digest != "" {
			return record, true
		}
	}
	return Record{}, false
}
