package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// withoutRepeats folds episodes that the same run would explain: a failing
// subscription logs the same few lines every five seconds.
func withoutRepeats(episodes []episode) []*Episode {
	distinct, byShape := []*Episode{}, map[string]*Episode{}
	for _, source := range episodes {
		shape := source.shape()
		if earlier := byShape[shape]; earlier != nil {
			earlier.Repeats++
			continue
		}
		e := &Episode{Model: source.model, Subject: source.subject, source: source}
		for _, event := range source.events {
			if r := event.record; r != nil {
				e.LastLine = max(e.LastLine, r.Line)
				e.FirstLine = min(cmp.Or(e.FirstLine, r.Line), r.Line)
			}
		}
		distinct, byShape[shape] = append(distinct, e), e
	}
	return distinct
}

// particulars are the numbers and names in a line, and a wait's duration.
var particulars = regexp.MustCompile(`after [\d.]+ ms|"[^"]*"|[0-9A-F]+/[0-9A-F]+|'\w+'|\d+`)

// shape is all that the search sees of an episode, with PIDs and names numbered in
// order of appearance.
func (e episode) shape() string {
	var out strings.Builder
	fmt.Fprintln(&out, e.model, e.params, e.variant, e.tooLarge)
	numbers := map[string]int{}
	number := func(text string) string {
		if strings.HasPrefix(text, "after ") {
			return ""
		}
		if _, ok := numbers[text]; !ok {
			numbers[text] = len(numbers)
		}
		return fmt.Sprint("#", numbers[text])
	}
	for i := range e.events {
		event := &e.events[i]
		fmt.Fprint(&out, number(fmt.Sprint(event.pid)), event.pid == 0, event.silence != 0, particulars.ReplaceAllStringFunc(event.text, number))
		for j := max(i-lookahead, 0); j < i; j++ {
			if !precedes(&e.events[j], event) {
				fmt.Fprint(&out, " ", j)
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}
