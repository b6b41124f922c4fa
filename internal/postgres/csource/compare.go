package csource

import (
	"slices"
	"strconv"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Difference is what has changed between two versions of some files.
type Difference struct {
	// Functions has an entry for each function that either version defines.
	Functions []Pair
	// Removed and Added hold the parts that only the earlier or the later version has.
	Removed, Added []*Part
	// Renamed maps the old names of functions, variables, types, fields and macros to the new.
	Renamed map[string]string
}

// Pair is the two versions of a function. One is nil if the function is new or gone.
type Pair struct {
	Before, After *Definition
	// Twin leads from each unchanged statement to the same one in the other version.
	// A statement that has come under another head has changed. A Log has no twin.
	Twin map[*Statement]*Statement
}

// Compare takes the same files in the same order, with an empty one for a file that
// a version lacks. It notes the renamings in before, which it can thus be given only once.
func Compare(before, after []*File) Difference {
	d := Difference{Renamed: renameGlobals(before, after), Functions: pairFunctions(before, after)}
	for i := range d.Functions {
		d.Functions[i].match()
	}
	for i := range before {
		was, is := before[i].Parts, after[i].Parts
		kept := map[*Part]bool{}
		for _, pair := range common(keys(was, (*Part).key), keys(is, (*Part).key)) {
			kept[was[pair[0]]], kept[is[pair[1]]] = true, true
		}
		isKept := func(part *Part) bool { return kept[part] }
		d.Removed = append(d.Removed, slices.DeleteFunc(slices.Clone(was), isKept)...)
		d.Added = append(d.Added, slices.DeleteFunc(slices.Clone(is), isKept)...)
	}
	return d
}

// pairFunctions pairs by name: within a file first, and then those that have moved.
func pairFunctions(before, after []*File) (pairs []Pair) {
	for _, file := range after {
		for _, d := range file.Definitions {
			pairs = append(pairs, Pair{After: d})
		}
	}
	named := map[string][]int{}
	for i, pair := range pairs {
		named[pair.After.Name] = append(named[pair.After.Name], i)
	}
	var left []*Definition
	for _, file := range before {
		left = append(left, file.Definitions...)
	}
	for _, moved := range []bool{false, true} {
		left = slices.DeleteFunc(left, func(d *Definition) bool {
			for _, i := range named[d.name.latest()] {
				if pairs[i].Before == nil && (moved || pairs[i].After.File == d.File) {
					pairs[i].Before = d
					return true
				}
			}
			return false
		})
	}
	for _, d := range left {
		pairs = append(pairs, Pair{Before: d})
	}
	return pairs
}

func (p *Pair) match() {
	if p.Before == nil || p.After == nil {
		return
	}
	rename([]Code{p.Before.Code}, []Code{p.After.Code}, p.Before.local, p.After.local)
	isLog := func(s *Statement) bool { return s.Kind == Log }
	was, is := slices.DeleteFunc(slices.Clone(p.Before.Statements), isLog), slices.DeleteFunc(slices.Clone(p.After.Statements), isLog)
	p.Twin = map[*Statement]*Statement{}
	// reworded pairs the heads that have changed, by the first statement that they both govern.
	reworded := map[*Statement]*Statement{}
	for _, pair := range common(keys(was, (*Statement).placedKey), keys(is, (*Statement).placedKey)) {
		if a, b := was[pair[0]], is[pair[1]]; p.sameHead(a.Parent, b.Parent, reworded) {
			p.Twin[a], p.Twin[b] = b, a
		}
	}
}

func (p *Pair) sameHead(a, b *Statement, reworded map[*Statement]*Statement) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case p.Twin[a] != nil || p.Twin[b] != nil:
		return p.Twin[a] == b
	case reworded[a] != nil || reworded[b] != nil:
		return reworded[a] == b
	case a.Word() != b.Word() || !p.sameHead(a.Parent, b.Parent, reworded):
		return false
	}
	reworded[a], reworded[b] = b, a
	return true
}

// placedKey keeps a statement from being paired with its like at another depth.
func (s *Statement) placedKey() string {
	depth := 0
	for p := s.Parent; p != nil; p = p.Parent {
		depth++
	}
	return strconv.Itoa(depth) + " " + s.key()
}

func keys[T any](items []T, key func(T) string) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = key(item)
	}
	return list
}

// common returns the indexes of a longest sequence that a and b share.
func common(a, b []string) (pairs [][2]int) {
	const firstRune, mostRunes = 0xE000, 0x100000 // clear of the surrogates
	codes := map[string]rune{}
	encode := func(texts []string) []rune {
		runes := make([]rune, len(texts))
		for i, text := range texts {
			if _, seen := codes[text]; !seen {
				codes[text] = firstRune + rune(len(codes)%mostRunes)
			}
			runes[i] = codes[text]
		}
		return runes
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // so that every shard of a review gets the same answer
	i, j := 0, 0
	for _, run := range differ.DiffMainRunes(encode(a), encode(b), false) {
		for range run.Text {
			if run.Type == diffmatchpatch.DiffEqual && a[i] == b[j] {
				pairs = append(pairs, [2]int{i, j})
			}
			if run.Type != diffmatchpatch.DiffInsert {
				i++
			}
			if run.Type != diffmatchpatch.DiffDelete {
				j++
			}
		}
	}
	return pairs
}
