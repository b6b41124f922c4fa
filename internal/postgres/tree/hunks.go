package tree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// applyHunks places each hunk at the nearest lines that match it. The library applies
// a hunk only at the line that it names.
func applyHunks(lines []string, hunks []*gitdiff.TextFragment) (string, error) {
	var out []string
	done, offset := 0, 0
	for i, hunk := range hunks {
		old, replacement := sides(hunk)
		named := int(hunk.OldPosition) - 1
		if len(old) == 0 {
			named++ // an insertion names the line before it
		}
		at, found := nearestMatch(lines, old, done, named+offset, hunk)
		if !found {
			problem := "does not match"
			if _, applied := nearestMatch(lines, replacement, done, named+offset, hunk); applied && len(replacement) > 0 {
				problem = "seems to be applied already"
			}
			return "", fmt.Errorf("hunk %d, at line %d, %s", i+1, hunk.OldPosition, problem)
		}
		out = append(append(out, lines[done:at]...), replacement...)
		done, offset = at+len(old), at-named
	}
	return strings.Join(append(out, lines[done:]...), ""), nil
}

func sides(hunk *gitdiff.TextFragment) (old, replacement []string) {
	for _, line := range hunk.Lines {
		if line.Old() {
			old = append(old, line.Line)
		}
		if line.New() {
			replacement = append(replacement, line.Line)
		}
	}
	return old, replacement
}

// nearestMatch looks from the line first onwards. A hunk whose context is cut short
// by an end of its file must stay at that end.
func nearestMatch(lines, wanted []string, first, guess int, hunk *gitdiff.TextFragment) (int, bool) {
	last := len(lines) - len(wanted)
	switch {
	case len(wanted) == 0:
		return guess, first <= guess && guess <= last
	case hunk.OldPosition == 1 && hunk.LeadingContext < hunk.TrailingContext:
		last = min(last, 0)
	case hunk.TrailingContext == 0 && hunk.LeadingContext > 0:
		first = max(first, last)
	}
	guess = max(first, min(guess, last))
	for distance := 0; guess+distance <= last || guess-distance >= first; distance++ {
		for _, at := range []int{guess + distance, guess - distance} {
			if first <= at && at <= last && slices.Equal(lines[at:at+len(wanted)], wanted) {
				return at, true
			}
		}
	}
	return 0, false
}
