package pglog

import (
	"strings"
	"testing"
)

// The set skips bytes, so a word must be found wherever it begins.
func TestAWordIsFoundAtEveryPlace(t *testing.T) {
	for _, words := range [][]string{{"lock", "subscription"}, {": end", "logical"}, {"replicación lógica", "論理レプリケーション"}} {
		set := newWordSet(words...)
		for _, word := range words {
			for n := range 20 {
				before := strings.Repeat("x", n)
				for text, want := range map[string]bool{
					before + word: true, before + strings.ToUpper(word[:1]) + word[1:] + "y": word[0] < 0x80,
					before + word[:len(word)-1]: false, before + word[1:] + "y": false,
				} {
					if set.anyIn([]byte(text)) != want {
						t.Errorf("%q in %q: got %t", words, text, !want)
					}
				}
			}
		}
	}
}
