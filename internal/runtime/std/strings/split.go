package strings

import (
	"github.com/mc/mc/internal/runtime/std/iter"
	"github.com/mc/mc/internal/runtime/std/slices"
	"github.com/mc/mc/internal/runtime/std/unicode/utf8"
)

// Cut returns what stands on either side of the first sep.
func Cut(s, sep string) (before, after string, found bool) {
	i := Index(s, sep)
	if i < 0 {
		return s, "", false
	}
	return s[:i], s[i+len(sep):], true
}

// CutPrefix takes prefix off s, if it is there.
func CutPrefix(s, prefix string) (after string, found bool) {
	if HasPrefix(s, prefix) {
		return s[len(prefix):], true
	}
	return s, false
}

// CutSuffix takes suffix off s, if it is there.
func CutSuffix(s, suffix string) (before string, found bool) {
	if HasSuffix(s, suffix) {
		return s[:len(s)-len(suffix)], true
	}
	return s, false
}

// Split returns the pieces between each sep, or the runes if sep is empty.
func Split(s, sep string) []string { return SplitN(s, sep, -1) }

// SplitN is Split into at most n pieces, unless n is negative.
func SplitN(s, sep string, n int) []string {
	if n == 0 {
		return nil
	}
	pieces := []string{}
	if s == "" && sep == "" {
		return pieces
	}
	for len(pieces) != n-1 {
		piece, rest, found := Cut(s, sep)
		if sep == "" {
			_, size := utf8.DecodeRuneInString(s)
			piece, rest, found = s[:size], s[size:], size < len(s)
		}
		if !found {
			break
		}
		pieces, s = append(pieces, piece), rest
	}
	return append(pieces, s)
}

// SplitSeq is Split for a range loop.
func SplitSeq(s, sep string) iter.Seq[string] { return slices.Values(Split(s, sep)) }

// Fields returns the words between runs of white space.
func Fields(s string) []string { return FieldsFunc(s, isSpace) }

// FieldsSeq is Fields for a range loop.
func FieldsSeq(s string) iter.Seq[string] { return slices.Values(Fields(s)) }

// FieldsFunc returns the words between runs of the runes that f accepts.
func FieldsFunc(s string, f func(rune) bool) []string {
	words := []string{}
	for s = TrimLeftFunc(s, f); s != ""; s = TrimLeftFunc(s, f) {
		end := IndexFunc(s, f)
		if end < 0 {
			end = len(s)
		}
		words, s = append(words, s[:end]), s[end:]
	}
	return words
}

// Join puts sep between elems.
func Join(elems []string, sep string) (joined string) {
	for i, e := range elems {
		if i > 0 {
			joined += sep
		}
		joined += e
	}
	return joined
}

func isSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || r >= '\t' && r <= '\r'
	}
	return r >= 0x2000 && r <= 0x200A || ContainsRune("\u0085\u00a0\u1680\u2028\u2029\u202f\u205f\u3000", r)
}
