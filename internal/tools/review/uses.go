package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/internal/postgres/csource"
	"github.com/mc/mc/internal/postgres/harness"
)

// uses knows what the harnesses do with the C of one side.
type uses struct {
	// visible holds the files that a harness reads.
	visible map[string]bool
	// translated holds the functions that are run from the C, by file and name.
	translated map[[2]string][]translation
	// standIns holds the names of the functions and macros that are replaced or ignored.
	standIns map[string]bool
	// beneath maps a function to one that calls it and that is replaced or ignored.
	beneath map[*csource.Definition]string
	// primitiveHeaders holds the files that declare a primitive which is replaced, and
	// primitiveFiles those that define any.
	primitiveHeaders, primitiveFiles map[string]bool
	vocabulary                       vocabulary
	macros                           map[string][]*csource.Part
}

type translation struct {
	protocol *protocol
	digest   []byte
	unread   []harness.Argument
}

func newUses(s side, protocols []*protocol, files []*csource.File) *uses {
	u := &uses{
		visible: map[string]bool{}, translated: map[[2]string][]translation{}, standIns: map[string]bool{},
		beneath: map[*csource.Definition]string{}, primitiveHeaders: map[string]bool{}, primitiveFiles: map[string]bool{},
		macros: map[string][]*csource.Part{},
	}
	for _, p := range protocols {
		linked := p.on[s].Linked
		for _, name := range linked.Inputs {
			u.visible[name] = true
		}
		for _, name := range slices.Concat(linked.Assumed, linked.Overridden) {
			u.standIns[name] = true
		}
		for _, f := range linked.Functions {
			switch key := [2]string{f.File, f.Name}; f.Use {
			case harness.Translated:
				u.translated[key] = append(u.translated[key], translation{p, f.Digest, f.Unread})
			case harness.Replaced, harness.Ignored:
				u.standIns[f.Name] = true
			case harness.Unreached:
			}
		}
	}
	for _, file := range files {
		u.findMacros(file)
		u.findBeneath(file)
		u.primitiveHeaders[file.Name] = slices.ContainsFunc(file.Parts, func(part *csource.Part) bool {
			return part.Kind == csource.Prototype && isPrimitive(part.Declares[0]) && u.replaces(part.Declares[0])
		})
	}
	u.vocabulary = u.newVocabulary(files)
	return u
}

// findBeneath follows the calls within a file: a change to the insides of LWLockAcquire
// is a change to LWLockAcquire.
func (u *uses) findBeneath(file *csource.File) {
	if !mayBeLinked(file.Name) {
		return
	}
	named := map[string][]*csource.Definition{}
	for _, d := range file.Definitions {
		named[d.Name] = append(named[d.Name], d)
	}
	var visit func(d *csource.Definition, top string)
	visit = func(d *csource.Definition, top string) {
		for _, name := range d.Names() {
			for _, callee := range named[name] {
				if u.beneath[callee] == "" && len(u.runBy(callee)) == 0 {
					u.beneath[callee] = top
					visit(callee, top)
				}
			}
		}
	}
	for _, d := range file.Definitions {
		if u.standsInFor(d) {
			u.primitiveFiles[file.Name] = u.primitiveFiles[file.Name] || isPrimitive(d.Name)
			visit(d, d.Name)
		}
	}
}

// mayBeLinked is false of the programs beside the server, which have functions of the same names.
func mayBeLinked(file string) bool {
	return !slices.ContainsFunc(
		[]string{"src/bin/", "src/fe_utils/", "src/include/fe_utils/", "src/interfaces/", "src/test/", "src/tools/", "src/tutorial/", "src/common/fe_"},
		func(dir string) bool { return strings.HasPrefix(file, dir) })
}

// runBy returns the protocols that run the function from the C.
func (u *uses) runBy(d *csource.Definition) (protocols []*protocol) {
	for _, t := range u.translated[[2]string{d.File, d.Name}] {
		protocols = append(protocols, t.protocol)
	}
	return protocols
}

// digests joins those of the function's translations, and is nil if it has none.
func (u *uses) digests(d *csource.Definition) (joined []byte) {
	for _, t := range u.translated[[2]string{d.File, d.Name}] {
		joined = append(joined, t.digest...)
	}
	return joined
}

func (u *uses) replaces(name string) bool { return u.standIns[name] }

// standsInFor is also true of a primitive that the C reaches only through another.
func (u *uses) standsInFor(d *csource.Definition) bool {
	return mayBeLinked(d.File) && len(u.runBy(d)) == 0 && (u.replaces(d.Name) || isPrimitive(d.Name))
}

func (u *uses) declaresPrimitives(file string) bool { return u.primitiveHeaders[file] }

// assumed says why mc does not run a function on which a protocol depends, or returns "".
func (u *uses) assumed(d *csource.Definition) string {
	switch {
	case u.standsInFor(d):
		return "the harness replaces or ignores this function"
	case u.beneath[d] != "":
		return fmt.Sprintf("the function is part of %s, which the harness replaces or ignores", u.beneath[d])
	}
	return ""
}
