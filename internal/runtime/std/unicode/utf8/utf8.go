// Package utf8 stands in for the standard package in models. The language's own
// conversions and range loop do the work.
package utf8

// The bounds of the encoding.
const (
	RuneError = '\uFFFD'
	RuneSelf  = 0x80
	MaxRune   = '\U0010FFFF'
	UTFMax    = 4
)

// ValidRune reports whether r has an encoding.
func ValidRune(r rune) bool { return r >= 0 && r <= MaxRune && (r < 0xD800 || r > 0xDFFF) }

// RuneLen returns the length of r's encoding, or -1 if it has none.
func RuneLen(r rune) int {
	if !ValidRune(r) {
		return -1
	}
	return len(string(r))
}

// RuneStart reports whether b is not a continuation byte.
func RuneStart(b byte) bool { return b>>6 != 2 }

// DecodeRuneInString returns the first rune of s and the bytes that it takes.
func DecodeRuneInString(s string) (r rune, size int) {
	r = RuneError
	for i, c := range s {
		if i > 0 {
			return r, i
		}
		r = c
	}
	return r, len(s)
}

// DecodeLastRuneInString returns the last rune of s and the bytes that it takes.
func DecodeLastRuneInString(s string) (r rune, size int) {
	r = RuneError
	tail := s[max(0, len(s)-UTFMax):]
	for i, c := range tail {
		r, size = c, len(tail)-i
	}
	return r, size
}

// DecodeRune is DecodeRuneInString for bytes.
func DecodeRune(p []byte) (r rune, size int) {
	return DecodeRuneInString(string(p[:min(len(p), UTFMax)]))
}

// DecodeLastRune is DecodeLastRuneInString for bytes.
func DecodeLastRune(p []byte) (r rune, size int) { return DecodeLastRuneInString(string(p)) }

// RuneCountInString counts the runes of s; each bad byte is one.
func RuneCountInString(s string) (n int) {
	for range s {
		n++
	}
	return n
}

// RuneCount is RuneCountInString for bytes.
func RuneCount(p []byte) int { return RuneCountInString(string(p)) }

// ValidString reports whether s is well encoded.
func ValidString(s string) bool { return string([]rune(s)) == s }

// Valid is ValidString for bytes.
func Valid(p []byte) bool { return ValidString(string(p)) }

// AppendRune adds r's encoding to p.
func AppendRune(p []byte, r rune) []byte { return append(p, string(r)...) }

// EncodeRune writes r's encoding at the start of p and returns its length.
func EncodeRune(p []byte, r rune) int {
	encoded := string(r)
	_ = p[len(encoded)-1]
	return copy(p, encoded)
}
