package mutate

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
)

// WriteText writes the mutants that were not caught, each with its diff, and then the score.
func (r *Report) WriteText(w io.Writer) error {
	var out strings.Builder
	for _, b := range r.Baselines {
		fmt.Fprintf(&out, "%s: %s, %s\n", words.OneLine(b.Name), words.Count(b.States, "state", "states"), b.describeVerdicts())
	}
	for _, status := range []Status{Survived, Undecided} {
		for _, o := range r.Outcomes {
			// A mutant that an interrupt left untried has no case.
			if o.Status == status && (status == Survived || o.Case != "") {
				o.writeText(&out)
			}
		}
	}
	out.WriteString("\n")
	r.writeKinds(&out)

	t := r.Tally
	fmt.Fprintf(&out, "\ncaught %d of %s (%.1f%%); %d survived, %d undecided\n",
		t[Caught], words.Count(t.Judged(), "mutant", "mutants"), roundDown(t.Score()), t[Survived], t[Undecided])
	if t[Unreached]+t[Invalid] > 0 {
		fmt.Fprintf(&out, "left out: %d in code that never ran, %d not valid\n", t[Unreached], t[Invalid])
	}
	if r.Interrupted {
		out.WriteString("interrupted: the mutants that were not tried count as undecided\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// roundDown keeps one decimal, and never shows a score that was not reached.
func roundDown(score float64) float64 { return math.Floor(score*10) / 10 }

func (b *Baseline) describeVerdicts() string {
	var violated []string
	for _, name := range slices.Sorted(maps.Keys(b.Verdicts)) {
		if b.Verdicts[name] == checker.Violated {
			violated = append(violated, name)
		}
	}
	if violated == nil {
		return "every property holds"
	}
	return "violates " + words.OneLine(strings.Join(violated, ", "))
}

func (o Outcome) writeText(out *strings.Builder) {
	fmt.Fprintf(out, "\n%s:%d: %s: in %s, %s\n", words.OneLine(o.Path), o.Position.Line, o.Status, o.Function, words.OneLine(o.Description))
	if o.Status == Undecided {
		fmt.Fprintf(out, "    %s: %s\n", words.OneLine(o.Case), words.OneLine(o.Reason))
	}
	_, hunks, _ := strings.Cut(o.Diff(), "\n@@")
	for line := range strings.Lines("@@" + hunks) {
		cells := strings.Split(strings.TrimRight(line, " \n"), "\t")
		for i, cell := range cells {
			cells[i] = words.OneLine(cell)
		}
		out.WriteString(strings.TrimRight("    "+strings.Join(cells, "\t"), " ") + "\n")
	}
}

func (r *Report) writeKinds(out *strings.Builder) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "kind\tcaught\tsurvived\tundecided") // a Builder cannot fail
	for _, kind := range Kinds() {
		t := Tally{}
		for _, o := range r.Outcomes {
			if o.Kind == kind {
				t[o.Status]++
			}
		}
		if t.Judged() > 0 {
			_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", kind, t[Caught], t[Survived], t[Undecided])
		}
	}
	_ = table.Flush()
}

type jsonReport struct {
	Schema      int          `json:"schema"`
	Score       float64      `json:"score"`
	Caught      int          `json:"caught"`
	Survived    int          `json:"survived"`
	Undecided   int          `json:"undecided"`
	Unreached   int          `json:"unreached"`
	Invalid     int          `json:"invalid"`
	Interrupted bool         `json:"interrupted"`
	Cases       []jsonCase   `json:"cases"`
	Mutants     []jsonMutant `json:"mutants"`
}

type jsonCase struct {
	Name      string                     `json:"name"`
	States    int64                      `json:"states"`
	MaxStates int64                      `json:"max_states"`
	Verdicts  map[string]checker.Verdict `json:"verdicts"`
}

type jsonMutant struct {
	File        string          `json:"file"`
	Line        int             `json:"line"`
	Function    string          `json:"function"`
	Kind        Kind            `json:"kind"`
	Description string          `json:"description"`
	Status      Status          `json:"status"`
	Case        string          `json:"case,omitempty"`
	Property    string          `json:"property,omitempty"`
	Verdict     checker.Verdict `json:"verdict,omitempty"`
	Reason      string          `json:"reason,omitempty"`
	Diff        string          `json:"diff"`
}

// WriteJSON writes one object that lists every mutant.
func (r *Report) WriteJSON(w io.Writer) error {
	t := r.Tally
	out := jsonReport{
		Schema: 1, Score: roundDown(t.Score()), Interrupted: r.Interrupted, Mutants: []jsonMutant{},
		Caught: t[Caught], Survived: t[Survived], Undecided: t[Undecided], Unreached: t[Unreached], Invalid: t[Invalid],
	}
	for _, b := range r.Baselines {
		out.Cases = append(out.Cases, jsonCase{b.Name, b.States, b.MaxStates, b.Verdicts})
	}
	for _, o := range r.Outcomes {
		out.Mutants = append(out.Mutants, jsonMutant{
			File: o.Path, Line: o.Position.Line, Function: o.Function, Kind: o.Kind, Description: o.Description,
			Status: o.Status, Case: o.Case, Property: o.Property, Verdict: o.Verdict, Reason: o.Reason, Diff: o.Diff(),
		})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(out)
}
