// Package strconv stands in for the standard package in models.
package strconv

import (
	"github.com/mc/mc/internal/runtime/intrinsic"
	"github.com/mc/mc/internal/runtime/std/errors"
)

// IntSize is the width of int in a model, on every machine.
const IntSize = 64

// Why a text is not a number.
var (
	ErrSyntax = errors.New("invalid syntax")
	ErrRange  = errors.New("value out of range")
)

// A NumError says which function refused which text, and why.
type NumError struct {
	Func string
	Num  string
	Err  error
}

func (e *NumError) Error() string {
	return "strconv." + e.Func + ": parsing " + Quote(e.Num) + ": " + e.Err.Error()
}

func (e *NumError) Unwrap() error { return e.Err }

func refusal(function, text string, why error) error {
	if why == nil {
		return nil
	}
	return &NumError{function, text, why}
}

// Quote returns s as a Go literal.
func Quote(s string) string { return intrinsic.Format("%q", s) }

// QuoteRune returns r as a Go literal.
func QuoteRune(r rune) string { return intrinsic.Format("%q", r) }

// Itoa returns i in decimal.
func Itoa(i int) string { return FormatInt(int64(i), 10) }

// FormatBool returns "true" or "false".
func FormatBool(b bool) string {
	if b {
		return "true"
	}
	return "false"
}

// FormatInt returns i in a base from 2 to 36.
func FormatInt(i int64, base int) string {
	if i < 0 {
		return "-" + FormatUint(-uint64(i), base)
	}
	return FormatUint(uint64(i), base)
}

// FormatUint returns i in a base from 2 to 36.
func FormatUint(i uint64, base int) (text string) {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyz"
	if base < 2 || base > len(digits) {
		panic("strconv: illegal AppendInt/FormatInt base")
	}
	for ; i > 0 || text == ""; i /= uint64(base) {
		text = string(rune(digits[i%uint64(base)])) + text
	}
	return text
}

// ParseBool reads a truth value.
func ParseBool(s string) (bool, error) {
	switch s {
	case "true", "True", "TRUE", "t", "T", "1":
		return true, nil
	case "false", "False", "FALSE", "f", "F", "0":
		return false, nil
	}
	return false, refusal("ParseBool", s, ErrSyntax)
}

// Atoi reads a decimal int.
func Atoi(s string) (int, error) {
	n, why := signed(s, 10, IntSize)
	return int(n), refusal("Atoi", s, why)
}

// ParseInt reads an integer of the given width. Base 0 reads a Go literal.
func ParseInt(s string, base, bitSize int) (int64, error) {
	n, why := signed(s, base, bitSize)
	return n, refusal("ParseInt", s, why)
}

// ParseUint is ParseInt without a sign.
func ParseUint(s string, base, bitSize int) (uint64, error) {
	n, why := unsigned(s, base, bitSize)
	return n, refusal("ParseUint", s, why)
}

func signed(s string, base, bits int) (int64, error) {
	negative := s != "" && s[0] == '-'
	if negative || s != "" && s[0] == '+' {
		s = s[1:]
	}
	size, why := unsigned(s, base, bits)
	if size == 0 {
		return 0, why
	}
	limit := largest(bits) / 2
	if negative {
		limit++
	}
	why = nil
	if size > limit {
		size, why = limit, ErrRange
	}
	if negative {
		size = -size
	}
	return int64(size), why
}

func largest(bits int) uint64 {
	if bits == 0 {
		bits = IntSize
	}
	return 1<<bits - 1
}

func unsigned(s string, base, bits int) (n uint64, why error) {
	literal := base == 0
	switch {
	case s == "":
		return 0, ErrSyntax
	case !literal && (base < 2 || base > 36):
		return 0, errors.New("invalid base " + Itoa(base))
	case bits < 0 || bits > 64:
		return 0, errors.New("invalid bit size " + Itoa(bits))
	}
	start, misplaced := 0, false
	if literal {
		base, start = prefix(s)
	}
	limit := largest(bits)
	for i := start; i < len(s); i++ {
		if literal && s[i] == '_' {
			misplaced = misplaced || i == 0 || i == len(s)-1 || s[i-1] == '_'
			continue
		}
		d := digit(s[i])
		if d >= uint64(base) {
			return 0, ErrSyntax
		}
		if d > limit || n > (limit-d)/uint64(base) {
			return limit, ErrRange
		}
		n = n*uint64(base) + d
	}
	if misplaced {
		return 0, ErrSyntax
	}
	return n, nil
}

// prefix returns the base of a Go literal, and where its digits start.
func prefix(s string) (base, start int) {
	if s[0] != '0' {
		return 10, 0
	}
	if len(s) > 2 {
		switch s[1] {
		case 'b', 'B':
			return 2, 2
		case 'o', 'O':
			return 8, 2
		case 'x', 'X':
			return 16, 2
		}
	}
	return 8, 1
}

// digit returns c's value, or one too large for any base.
func digit(c byte) uint64 {
	switch {
	case c >= '0' && c <= '9':
		return uint64(c - '0')
	case c >= 'a' && c <= 'z':
		return uint64(c-'a') + 10
	case c >= 'A' && c <= 'Z':
		return uint64(c-'A') + 10
	}
	return 36
}
