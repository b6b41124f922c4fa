package pglog

import (
	"bytes"
	"encoding/binary"
)

// window is how many bytes a wordSet looks at, and so the least that a word has.
const window = 4

// A wordSet finds any of its words in a text, in either case of ASCII. It looks at a
// window only every stride bytes, which still puts one inside the shortest word.
type wordSet struct {
	words  [][]byte
	stride int
	// hits marks the hashes of the windows at the first stride places of each word.
	hits [1 << 14]bool
}

func newWordSet(words ...string) *wordSet {
	const longestStride = 8
	s := &wordSet{stride: longestStride}
	for _, word := range words {
		s.words, s.stride = append(s.words, []byte(word)), min(s.stride, len(word)-window+1)
	}
	for _, word := range s.words {
		for i := range s.stride {
			s.hits[hashWindow(word[i:])] = true
		}
	}
	return s
}

func hashWindow(text []byte) uint32 {
	const lowerCase, spread = 0x20202020, 0x9e3779b1
	return (binary.LittleEndian.Uint32(text) | lowerCase) * spread >> 18
}

func (s *wordSet) anyIn(text []byte) bool {
	for i := 0; i+window <= len(text); i += s.stride {
		if !s.hits[hashWindow(text[i:])] {
			continue
		}
		for start := max(0, i-s.stride+1); start <= i; start++ {
			if s.begins(text[start:]) {
				return true
			}
		}
	}
	return false
}

func (s *wordSet) begins(text []byte) bool {
	for _, word := range s.words {
		if len(word) <= len(text) && word[0]|0x20 == text[0]|0x20 && bytes.EqualFold(text[:len(word)], word) {
			return true
		}
	}
	return false
}
