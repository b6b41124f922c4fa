package review

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/internal/postgres/csource"
)

// findAltered starts from the names whose declarations differ, and adds those that are
// declared in terms of them. A name that is merely new can be used only by changed code,
// unless it is a macro, which may take over a name that is in use.
func (a *accountant) findAltered() {
	a.altered, a.origins = map[string]string{}, map[string][]*csource.Part{}
	for _, part := range a.difference.Removed {
		a.alter(part)
	}
	for _, part := range a.difference.Added {
		if part.Kind == csource.Macro {
			a.alter(part)
		}
	}
	for grown := len(a.altered) > 0; grown; {
		grown = false
		for _, file := range a.files[head] {
			for _, part := range file.Parts {
				grown = a.inherit(part) || grown
			}
		}
	}
}

func (a *accountant) alter(part *csource.Part) {
	if part.Kind == csource.Prototype || !mayBeLinked(part.File) {
		return
	}
	for _, name := range part.Declares {
		a.altered[name], a.origins[name] = name, append(a.origins[name], part)
		if to, renamed := a.difference.Renamed[name]; renamed {
			a.altered[name[:len(name)-len(strings.TrimPrefix(name, "."))]+to] = name
		}
	}
}

func (a *accountant) inherit(part *csource.Part) (grown bool) {
	if part.Kind == csource.Prototype {
		return false
	}
	for _, used := range part.Names() {
		for _, name := range part.Declares {
			if origin := a.altered[used]; origin != "" && a.altered[name] == "" && a.inScope(origin, part.File) {
				a.altered[name], grown = origin, true
			}
		}
	}
	return grown
}

// inScope is false of a name that has changed only in another .c file, or in a header that no harness reads.
func (a *accountant) inScope(name, file string) bool {
	return slices.ContainsFunc(a.origins[name], func(part *csource.Part) bool {
		private := strings.HasSuffix(part.File, ".c") && (part.Kind == csource.Macro || part.Word() == "static" || name[0] == '.')
		return part.File == file || !private && (a.uses[head].visible[part.File] || !a.uses[head].visible[file])
	})
}

// alteredIn returns the changed name on which a statement depends, or "".
func (a *accountant) alteredIn(d *csource.Definition, s *csource.Statement) string {
	if len(a.altered) == 0 {
		return ""
	}
	for _, name := range s.Names() {
		if origin := a.altered[name]; origin != "" && a.inScope(origin, d.File) && !d.IsLocal(name) {
			return origin
		}
	}
	return ""
}

// expandedOtherwise catches what the names do not show, such as an #if that now picks
// other text. The translation of the function then
// differs, and there is no telling in which statement.
func (a *accountant) expandedOtherwise(pair csource.Pair) {
	if pair.Before == nil || pair.After == nil {
		return
	}
	was, is := a.uses[base].digests(pair.Before), a.uses[head].digests(pair.After)
	if was == nil || is == nil || bytes.Equal(was, is) || !a.hasHiddenEffects() {
		return
	}
	for _, s := range pair.After.Statements {
		if s.Kind != csource.Log && s.Kind != csource.Directive {
			a.addLine(Place{
				File: pair.After.File, Line: s.Line(), Name: pair.After.Name,
				Reason: "the function means something else after a change to the preprocessor's conditions, and no scenario runs this line",
			}, pair, newProbe(head, pair.After, s))
		}
	}
}

// hasHiddenEffects is true if a file that a harness reads has another #if, or has lost an #include.
func (a *accountant) hasHiddenEffects() bool {
	read := func(part *csource.Part) bool { return a.uses[head].visible[part.File] }
	return slices.ContainsFunc(a.difference.Added, func(p *csource.Part) bool { return read(p) && p.Kind == csource.OtherDirective }) ||
		slices.ContainsFunc(a.difference.Removed, func(p *csource.Part) bool {
			return read(p) && (p.Kind == csource.OtherDirective || p.Kind == csource.Include)
		})
}

// declarations gives a place to the changed parts themselves.
func (a *accountant) declarations() {
	keyOf := func(part *csource.Part) string { return fmt.Sprint(part.File, part.Declares) }
	told, removed := map[string]bool{}, map[string]bool{}
	for _, part := range a.difference.Removed {
		removed[keyOf(part)] = true
	}
	for _, s := range []side{head, base} {
		for _, part := range map[side][]*csource.Part{base: a.difference.Removed, head: a.difference.Added}[s] {
			at := Place{File: part.File, Name: strings.TrimPrefix(strings.Join(part.Declares, ", "), ".")}
			if s == head {
				at.Line = part.Line()
			}
			key := keyOf(part)
			if told[key] || part.Kind == csource.Include || len(part.Declares) == 0 && part.Kind == csource.Declared {
				continue
			}
			told[key] = true
			a.declaration(s, part, at, removed[key] || part.Kind == csource.OtherDirective)
		}
	}
	// A macro of the harness's may stand for one that is written in terms of a changed one.
	for _, file := range a.files[head] {
		for _, part := range file.Parts {
			if part.Kind != csource.Macro {
				continue
			}
			if name, origin := part.Declares[0], a.altered[part.Declares[0]]; origin != "" && origin != name && a.uses[head].replaces(name) {
				a.unchecked(Assumed, Place{File: part.File, Line: part.Line(), Name: name}, change{through: origin},
					fmt.Sprintf("it depends on %s, which has changed, but the harness replaces it", origin))
			}
		}
	}
}

// declaration is told whether the base has a part of the same name.
func (a *accountant) declaration(s side, part *csource.Part, at Place, existed bool) {
	uses := a.uses[s]
	altered := slices.ContainsFunc(part.Declares, func(name string) bool { return a.altered[name] != "" })
	var protocolWork string
	if part.Kind == csource.Macro && existed && mayBeLinked(part.File) {
		for _, origin := range a.origins[part.Declares[0]] {
			for _, u := range a.uses {
				protocolWork = cmp.Or(protocolWork, u.invokes(origin.Code, at.Name, u.isNear(part.File) || u.visible[part.File]))
			}
		}
	}
	switch {
	case part.Kind == csource.Prototype:
	case altered && mayBeLinked(part.File) && slices.ContainsFunc(part.Declares, uses.replaces):
		a.unchecked(Assumed, at, change{}, "it has changed, but the harness replaces it")
	case existed && uses.declaresPrimitives(part.File) && part.Kind == csource.Declared:
		a.unchecked(Assumed, at, change{}, "it has changed, but it belongs to a primitive that mc stands in for")
	case slices.ContainsFunc(part.Declares, func(name string) bool { return a.reached[name] }):
	case protocolWork != "":
		a.unchecked(Unreached, at, change{}, "it has changed, and "+protocolWork+" for code that no harness reaches")
	case !existed && uses.visible[part.File]:
		// It is new, so the code that uses it has changed too, and has its own place.
	default:
		at.Reason = "no code that mc runs depends on it"
		a.Outside = append(a.Outside, at)
	}
}
