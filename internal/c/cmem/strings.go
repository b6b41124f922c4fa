package cmem

import "strconv"

// Chars returns a new array that holds text and a zero.
func Chars(text string) Ptr[int8] {
	chars := make([]int8, len(text)+1)
	for i := range len(text) {
		chars[i] = int8(text[i])
	}
	return Ptr[int8]{all: chars}
}

// Text reads a string.
func Text(p Ptr[int8]) string { return Prefix(p, 1<<63) }

// Prefix reads at most n characters of a string.
func Prefix(p Ptr[int8], n uint64) string {
	var text []byte
	for ; uint64(len(text)) < n; p.i++ {
		c := *p.At()
		if c == 0 {
			break
		}
		text = append(text, byte(c))
	}
	return string(text)
}

// Put writes as much of text as fits in a buffer, and a zero. It returns the length of text.
func Put(buffer Ptr[int8], room uint64, text string) uint64 {
	if room > 0 {
		n := min(uint64(len(text)), room-1)
		for i := range n {
			*buffer.At() = int8(text[i])
			buffer.i++
		}
		*buffer.At() = 0
	}
	return uint64(len(text))
}

// Argument is a value for Format: a string if IsText, and otherwise a number.
type Argument struct {
	IsText bool
	Text   string
	Number int64
}

// Format is sprintf, for integers, characters and strings, with widths.
func Format(format string, args ...Argument) string {
	var text []byte
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			text = append(text, format[i])
			continue
		}
		pad, width, wide := byte(' '), 0, false
		if i++; i < len(format) && format[i] == '0' {
			pad = '0'
		}
		for ; i < len(format) && format[i] >= '0' && format[i] <= '9'; i++ {
			width = 10*width + int(format[i]-'0')
		}
		for ; i < len(format) && (format[i] == 'l' || format[i] == 'z'); i++ {
			wide = true
		}
		if i < len(format) && format[i] == '%' {
			text = append(text, '%')
			continue
		}
		if i == len(format) || len(args) == 0 || args[0].IsText != (format[i] == 's') {
			panic(Trap("the format "+strconv.Quote(format), "it does not fit its arguments"))
		}
		field := directive(format[i], wide, args[0])
		args = args[1:]
		if pad == '0' && format[i] != 's' && field[0] == '-' {
			text, field, width = append(text, '-'), field[1:], width-1
		}
		for n := len(field); n < width; n++ {
			text = append(text, pad)
		}
		text = append(text, field...)
	}
	return string(text)
}

func directive(verb byte, wide bool, arg Argument) string {
	signed, unsigned := arg.Number, uint64(arg.Number)
	if !wide {
		signed, unsigned = int64(int32(signed)), uint64(uint32(unsigned))
	}
	switch verb {
	case 's':
		return arg.Text
	case 'c':
		return string([]byte{byte(signed)})
	case 'd', 'i':
		return strconv.FormatInt(signed, 10)
	case 'u':
		return strconv.FormatUint(unsigned, 10)
	case 'x':
		return strconv.FormatUint(unsigned, 16)
	case 'X':
		digits := []byte(strconv.FormatUint(unsigned, 16))
		for i, digit := range digits {
			if digit >= 'a' {
				digits[i] -= 'a' - 'A'
			}
		}
		return string(digits)
	}
	panic(Trap("the format %"+string([]byte{verb}), "mc does not translate it"))
}
