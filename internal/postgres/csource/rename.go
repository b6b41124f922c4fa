package csource

import (
	"maps"
	"slices"
)

func renameGlobals(before, after []*File) map[string]string {
	was, declaredBefore := globals(before)
	is, declaredAfter := globals(after)
	return rename(was, is, declaredBefore, declaredAfter)
}

func globals(files []*File) (texts []Code, declared map[string]bool) {
	declared = map[string]bool{}
	for _, file := range files {
		texts = append(texts, Code{file.tokens})
		for _, d := range file.Definitions {
			declared[d.Name] = true
		}
		for _, part := range file.Parts {
			for _, name := range part.Declares {
				// A prototype alone may stand for a function in some other file.
				declared[name] = declared[name] || part.Kind != Prototype
			}
		}
	}
	return texts, declared
}

// rename gives names that only the texts before have the names that only those after
// have, where the two stand in the same place. Each text must declare its name, or
// swapping LW_EXCLUSIVE for LW_SHARED would count. Any such one-to-one renaming leaves
// the meaning of the texts before as it was, so a bad guess can only make more differ.
func rename(before, after []Code, declaredBefore, declaredAfter map[string]bool) map[string]string {
	gone, fresh := unmentioned(declaredBefore, after), unmentioned(declaredAfter, before)
	renamed, taken := map[string]string{}, map[string]bool{}
	if len(gone) == 0 || len(fresh) == 0 {
		return renamed
	}
	for i := range before {
		was, is := before[i].tokens, after[i].tokens
		if !slices.ContainsFunc(was, func(t token) bool { return gone[t.name()] }) || !slices.ContainsFunc(is, func(t token) bool { return fresh[t.name()] }) {
			continue
		}
		for _, pair := range common(masked(was, gone), masked(is, fresh)) {
			old, now := was[pair[0]], is[pair[1]]
			if gone[old.name()] && renamed[old.name()] == "" && !taken[now.name()] && old.member == now.member {
				renamed[old.name()], taken[now.name()] = now.text, true
			}
		}
	}
	for _, text := range before {
		for i, t := range text.tokens {
			if to := renamed[t.name()]; to != "" {
				text.tokens[i].renamed = to
			}
		}
	}
	return renamed
}

func unmentioned(declared map[string]bool, texts []Code) map[string]bool {
	names := maps.Clone(declared)
	maps.DeleteFunc(names, func(_ string, is bool) bool { return !is })
	for _, text := range texts {
		for _, t := range text.tokens {
			delete(names, t.name())
		}
	}
	return names
}

// masked makes all of names look alike.
func masked(tokens []token, names map[string]bool) []string {
	return keys(tokens, func(t token) string {
		if names[t.name()] {
			return "\x00"
		}
		return t.latest()
	})
}
