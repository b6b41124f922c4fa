package pglog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
)

// maxLine is how much of a line is looked at.
const maxLine = 1 << 20

// lines splits the input without ever holding more than maxLine of it.
type lines struct {
	input *bufio.Reader
	// text is valid until the next call, and has no line ending.
	text []byte
	// skippedQuotes counts the double quotes beyond maxLine, which csvlog must know.
	skippedQuotes int
	// cut is true if the input ends inside the line.
	cut bool

	long []byte
	err  error
}

var otherCompressors = map[string]string{"\x28\xb5\x2f\xfd": "zstd", "\xfd7zXZ": "xz", "BZh9": "bzip2", "\x04\x22\x4d\x18": "lz4"}

func openLines(source io.Reader) (*lines, error) {
	input := bufio.NewReaderSize(source, maxLine)
	begins := func(magic string) bool {
		head, _ := input.Peek(len(magic)) // an error comes again with the first line
		return string(head) == magic
	}
	for magic, program := range otherCompressors {
		if begins(magic) {
			return nil, fmt.Errorf("it is compressed with %s; pipe it in from %[1]s -dc", program)
		}
	}
	if begins("\x1f\x8b") {
		inflated, err := gzip.NewReader(input)
		if err != nil {
			return nil, fmt.Errorf("it is a damaged gzip file: %w", err)
		}
		input = bufio.NewReaderSize(inflated, maxLine)
	}
	switch {
	case begins("\xef\xbb\xbf"):
		_, _ = input.Discard(3) // they are buffered
	case begins("\xff\xfe"), begins("\xfe\xff"):
		input = bufio.NewReaderSize(unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(input), maxLine)
	}
	return &lines{input: input}, nil
}

func (l *lines) next() bool {
	if l.cut {
		return false
	}
	text, err := l.input.ReadSlice('\n')
	l.skippedQuotes = 0
	if errors.Is(err, bufio.ErrBufferFull) {
		l.long = append(l.long[:0], text...)
		for errors.Is(err, bufio.ErrBufferFull) {
			text, err = l.input.ReadSlice('\n')
			l.skippedQuotes += bytes.Count(text, []byte(`"`))
		}
		text = l.long
	}
	// A gzip file that is still being written ends unexpectedly.
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		l.err = err
		return false
	}
	l.text, l.cut = bytes.TrimRight(text, "\r\n"), err != nil
	return len(text) > 0
}
