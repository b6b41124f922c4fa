// Package strings stands in for the standard package in models.
package strings

import (
	"github.com/mc/mc/internal/runtime/std/cmp"
	"github.com/mc/mc/internal/runtime/std/unicode/utf8"
)

// Compare returns -1, 0 or 1 as a sorts before, with or after b.
func Compare(a, b string) int { return cmp.Compare(a, b) }

// HasPrefix reports whether s starts with prefix.
func HasPrefix(s, prefix string) bool { return s[:min(len(s), len(prefix))] == prefix }

// HasSuffix reports whether s ends with suffix.
func HasSuffix(s, suffix string) bool { return s[max(0, len(s)-len(suffix)):] == suffix }

// Index returns where substr first starts in s, or -1.
func Index(s, substr string) int {
	for i := 0; i+len(substr) <= len(s); i++ {
		if s[i:i+len(substr)] == substr {
			return i
		}
	}
	return -1
}

// LastIndex returns where substr last starts in s, or -1.
func LastIndex(s, substr string) int {
	for end := len(s); end >= len(substr); end-- {
		if s[end-len(substr):end] == substr {
			return end - len(substr)
		}
	}
	return -1
}

// IndexByte is Index for one byte.
func IndexByte(s string, c byte) int { return Index(s, string([]byte{c})) }

// LastIndexByte is LastIndex for one byte.
func LastIndexByte(s string, c byte) int { return LastIndex(s, string([]byte{c})) }

// IndexFunc returns where the first rune that f accepts starts, or -1.
func IndexFunc(s string, f func(rune) bool) int {
	for i, r := range s {
		if f(r) {
			return i
		}
	}
	return -1
}

// LastIndexFunc returns where the last rune that f accepts starts, or -1.
func LastIndexFunc(s string, f func(rune) bool) int {
	for s != "" {
		r, size := utf8.DecodeLastRuneInString(s)
		s = s[:len(s)-size]
		if f(r) {
			return len(s)
		}
	}
	return -1
}

// IndexRune is Index for one rune.
func IndexRune(s string, r rune) int { return IndexFunc(s, func(c rune) bool { return c == r }) }

// IndexAny returns where the first of any of the runes of chars starts, or -1.
func IndexAny(s, chars string) int { return IndexFunc(s, oneOf(chars)) }

// LastIndexAny returns where the last of any of the runes of chars starts, or -1.
func LastIndexAny(s, chars string) int { return LastIndexFunc(s, oneOf(chars)) }

func oneOf(chars string) func(rune) bool {
	return func(r rune) bool { return ContainsRune(chars, r) }
}

// Contains reports whether Index finds something.
func Contains(s, substr string) bool { return Index(s, substr) >= 0 }

// ContainsRune reports whether IndexRune finds something.
func ContainsRune(s string, r rune) bool { return IndexRune(s, r) >= 0 }

// ContainsAny reports whether IndexAny finds something.
func ContainsAny(s, chars string) bool { return IndexAny(s, chars) >= 0 }

// ContainsFunc reports whether IndexFunc finds something.
func ContainsFunc(s string, f func(rune) bool) bool { return IndexFunc(s, f) >= 0 }

// Count returns how often substr fits into s without overlap. An empty one fits
// around every rune.
func Count(s, substr string) (n int) {
	if substr == "" {
		return utf8.RuneCountInString(s) + 1
	}
	for {
		var found bool
		if _, s, found = Cut(s, substr); !found {
			return n
		}
		n++
	}
}
