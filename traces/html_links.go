package traces

import (
	"regexp"
	"strconv"

	"github.com/mc/mc/traces/internal/text"
)

// phrase is a piece of a sentence. It is a link if it names a Step or a Line of a File.
type phrase struct {
	Text, File string
	Step, Line int
}

var reference = regexp.MustCompile(`\b[Ss]tep (\d+)|([\w./-]+):(\d+)`)

// phrases cuts a sentence at the steps and the lines in it that the page can show.
func (t *Trace) phrases(sentence string) (phrases []phrase) {
	sentence, done := text.Clean(sentence), 0
	for _, at := range reference.FindAllStringSubmatchIndex(sentence, -1) {
		link := phrase{Text: sentence[at[0]:at[1]]}
		if at[2] >= 0 {
			link.Step, _ = strconv.Atoi(sentence[at[2]:at[3]]) // too large a number is no step
		} else {
			link.File = sentence[at[4]:at[5]]
			link.Line, _ = strconv.Atoi(sentence[at[6]:at[7]])
		}
		if _, held := t.Sources[link.File]; link.Step >= 1 && link.Step <= len(t.Steps) || held && link.Line > 0 {
			phrases, done = append(phrases, phrase{Text: sentence[done:at[0]]}, link), at[1]
		}
	}
	return append(phrases, phrase{Text: sentence[done:]})
}

// colophon says what the page is, for a reader who has only been sent it.
func (t *Trace) colophon() string {
	const made = "Made by mc, a model checker. This is one order in which the processes' steps can fall, not a recording of a real server. "
	for file := range t.Sources {
		if isTranslated(file) {
			return made + "The C is the source tree's own; the Go is a model of what lies around it."
		}
	}
	return made + "The Go source is a model of the design, not the program itself."
}
