package pglog

import "bytes"

// A wordSet finds any of its words in one pass over a text, by their first two bytes.
type wordSet struct {
	words  [][]byte
	starts [1 << 16]bool
}

func newWordSet(words ...string) *wordSet {
	s := &wordSet{}
	for _, word := range words {
		s.words, s.starts[pair(word[0], word[1])] = append(s.words, []byte(word)), true
	}
	return s
}

func pair(a, b byte) uint16 { return uint16(a)<<8 | uint16(b) }

func (s *wordSet) anyIn(text []byte) bool {
	for i := 0; i+1 < len(text); i++ {
		if !s.starts[pair(text[i], text[i+1])] {
			continue
		}
		for _, word := range s.words {
			if word[0] == text[i] && bytes.HasPrefix(text[i:], word) {
				return true
			}
		}
	}
	return false
}
