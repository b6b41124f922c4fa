package checker

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/mc/mc/checker/internal/search"
)

// Profile says where a search's states come from. Each list has the weightiest first.
type Profile struct {
	// States is how many were looked at: all of them, or those nearest the first state.
	States    int64        `json:"states"`
	Variables []Multiplier `json:"variables"`
	Processes []Multiplier `json:"processes"`
	Locals    []LocalUse   `json:"locals"`
	Lines     []LineUse    `json:"lines"`
	Time      []TimeUse    `json:"time"`
	// Advice holds sentences on what would help.
	Advice []string `json:"advice"`
}

// Multiplier is a variable or a process. Those whose names differ only in an index
// count as one, as in slots[*].inUse.
type Multiplier struct {
	Name string `json:"name"`
	// Factor is how many times fewer states there would be, were those that differ only in it one.
	Factor float64 `json:"factor"`
	// Members is how many go by the name, and Values the most values that one has. A
	// process's value is where it stands, with its locals.
	Members int `json:"members"`
	Values  int `json:"values"`
	// Steps is a process's share of the possible steps.
	Steps float64 `json:"steps,omitempty"`
}

// LocalUse is a private variable, and how many values it has in a sample of the states.
type LocalUse struct {
	Name string `json:"name"`
	// Function is empty for a variable per process.
	Function string `json:"function,omitempty"`
	Process  string `json:"process"`
	Values   int    `json:"values"`
}

// LineUse is a line, and the share of the states in which a process stands there and can go on.
type LineUse struct {
	File     string  `json:"file"`
	Line     int     `json:"line"`
	Function string  `json:"function"`
	Share    float64 `json:"share"`
}

// TimeUse is a phase of the search.
type TimeUse struct {
	Phase   string  `json:"phase"`
	Seconds float64 `json:"seconds"`
}

func profiling(options Options) search.Profiling {
	switch {
	case options.Profile:
		return search.FullProfile
	case options.SkipTraces:
		return search.NoProfile
	}
	return search.ProfileIfCut
}

func hundredths(x float64) float64 { return math.Round(100*x) / 100 }

func newProfile(config search.Config, found *search.Result, elapsed time.Duration) *Profile {
	const mostListed, fewValues = 20, 2
	from := found.Profile
	if from == nil {
		return nil
	}
	p := &Profile{States: int64(from.States), Variables: []Multiplier{}, Processes: []Multiplier{}, Locals: []LocalUse{}, Lines: []LineUse{}}
	for _, part := range from.Parts {
		m := Multiplier{Name: part.Name, Factor: hundredths(part.Factor), Members: part.Members, Values: part.Values}
		if part.Process {
			m.Steps = hundredths(from.Steps[part.Name])
			p.Processes = append(p.Processes, m)
		} else {
			p.Variables = append(p.Variables, m)
		}
	}
	for _, local := range from.Locals[:min(mostListed, len(from.Locals))] {
		if local.Values > fewValues {
			p.Locals = append(p.Locals, LocalUse(local))
		}
	}
	for _, line := range from.Lines[:min(mostListed, len(from.Lines))] {
		p.Lines = append(p.Lines, LineUse{line.File, line.From, line.Function, hundredths(line.Share)})
	}
	for phase, name := range map[search.Phase]string{
		search.WarmingUp: "warming up", search.StartingAgain: "searches that were begun again", search.Searching: "the search", search.Analysing: "liveness",
	} {
		p.Time, elapsed = append(p.Time, TimeUse{name, hundredths(found.Spent[phase].Seconds())}), elapsed-found.Spent[phase]
	}
	p.Time = append(p.Time, TimeUse{"traces and this profile", hundredths(elapsed.Seconds())})
	slices.SortFunc(p.Time, func(a, b TimeUse) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Phase, b.Phase))
	})
	p.Advice = advise(config, found)
	return p
}
