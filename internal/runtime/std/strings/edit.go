package strings

import "github.com/mc/mc/internal/runtime/std/unicode/utf8"

// Clone returns s: a model cannot tell a string from its copy.
func Clone(s string) string { return s }

// Repeat returns s, count times over.
func Repeat(s string, count int) (repeated string) {
	if count < 0 {
		panic("strings: negative Repeat count")
	}
	for ; count > 1; count /= 2 {
		if count%2 == 1 {
			repeated += s
		}
		s += s
	}
	if count == 1 {
		repeated += s
	}
	return repeated
}

// Replace puts to in place of the first n of from, or of all if n is negative.
func Replace(s, from, to string, n int) (done string) {
	for first := true; n != 0; n, first = n-1, false {
		i := Index(s, from)
		if from == "" && !first {
			_, i = utf8.DecodeRuneInString(s)
			if i == 0 {
				break
			}
		}
		if i < 0 {
			break
		}
		done, s = done+s[:i]+to, s[i+len(from):]
	}
	return done + s
}

// ReplaceAll puts to in place of every from.
func ReplaceAll(s, from, to string) string { return Replace(s, from, to, -1) }

// Map passes each rune through mapping, and drops those that come out negative.
func Map(mapping func(rune) rune, s string) (mapped string) {
	for _, r := range s {
		r = mapping(r)
		if r >= 0 {
			mapped += string(r)
		}
	}
	return mapped
}

// ToUpper returns s in capitals. It panics unless s is ASCII.
func ToUpper(s string) string { return recase(s, 'a', 'A') }

// ToLower returns s in small letters. It panics unless s is ASCII.
func ToLower(s string) string { return recase(s, 'A', 'a') }

// EqualFold compares without regard to case. It panics unless both are ASCII.
func EqualFold(s, t string) bool { return ToLower(s) == ToLower(t) }

func recase(s string, from, to rune) string {
	return Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			panic("strings: mc changes the case of ASCII text only")
		}
		if r >= from && r < from+26 {
			return r - from + to
		}
		return r
	}, s)
}

// TrimLeftFunc drops the leading runes that f accepts.
func TrimLeftFunc(s string, f func(rune) bool) string {
	for i, r := range s {
		if !f(r) {
			return s[i:]
		}
	}
	return ""
}

// TrimRightFunc drops the trailing runes that f accepts.
func TrimRightFunc(s string, f func(rune) bool) string {
	for s != "" {
		r, size := utf8.DecodeLastRuneInString(s)
		if !f(r) {
			break
		}
		s = s[:len(s)-size]
	}
	return s
}

// TrimFunc drops, at both ends, the runes that f accepts.
func TrimFunc(s string, f func(rune) bool) string { return TrimRightFunc(TrimLeftFunc(s, f), f) }

// TrimSpace drops white space at both ends.
func TrimSpace(s string) string { return TrimFunc(s, isSpace) }

// Trim drops the runes of cutset at both ends.
func Trim(s, cutset string) string { return TrimFunc(s, oneOf(cutset)) }

// TrimLeft drops the runes of cutset at the start.
func TrimLeft(s, cutset string) string { return TrimLeftFunc(s, oneOf(cutset)) }

// TrimRight drops the runes of cutset at the end.
func TrimRight(s, cutset string) string { return TrimRightFunc(s, oneOf(cutset)) }

// TrimPrefix drops prefix, if it is there.
func TrimPrefix(s, prefix string) string {
	s, _ = CutPrefix(s, prefix)
	return s
}

// TrimSuffix drops suffix, if it is there.
func TrimSuffix(s, suffix string) string {
	s, _ = CutSuffix(s, suffix)
	return s
}
