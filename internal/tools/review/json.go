package review

import (
	"encoding/json"
	"io"

	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/report"
	"github.com/mc/mc/traces"
)

const jsonSchema = 1

type conclusionJSON struct {
	Schema      int            `json:"schema"`
	Verdict     report.Outcome `json:"verdict"`
	Error       string         `json:"error,omitempty"`
	Tree        string         `json:"tree"`
	Base        string         `json:"base"`
	Files       []string       `json:"files"`
	Protocols   []Protocol     `json:"protocols"`
	Scenarios   []scenarioJSON `json:"scenarios"`
	Regressions []findingJSON  `json:"regressions"`
	Repairs     []findingJSON  `json:"repairs"`
	Known       []findingJSON  `json:"known"`
	Unchecked   []Gap          `json:"unchecked"`
	Outside     []Place        `json:"outside"`
	// Shard is there under --shard, for the merge.
	Shard *shardJSON `json:"shard,omitempty"`
}

type scenarioJSON struct {
	Protocol   string         `json:"protocol"`
	Params     target.Params  `json:"params"`
	Why        string         `json:"why"`
	Outcome    report.Outcome `json:"outcome"`
	States     int64          `json:"states"`
	BaseStates int64          `json:"base_states"`
	BaseCached bool           `json:"base_cached"`
	Seconds    float64        `json:"seconds"`
}

type findingJSON struct {
	Protocol string        `json:"protocol"`
	Params   target.Params `json:"params"`
	Property string        `json:"property"`
	Command  string        `json:"command"`
	Page     string        `json:"page,omitempty"`
	// Trace is null for a Sometimes property, which no run violates, and may be for a known fault.
	Trace *traces.Trace `json:"trace"`
}

type shardJSON struct {
	Index   int      `json:"index"`
	Count   int      `json:"count"`
	Plan    *Plan    `json:"plan"`
	Results []Result `json:"results"`
}

// WriteJSON writes the conclusion. forMerge adds what Merge needs.
func (c *Conclusion) WriteJSON(w io.Writer, forMerge bool) error {
	object := c.json()
	if forMerge {
		object.Shard = &shardJSON{c.Shard, c.Shards, c.Plan, c.Results}
	}
	return encode(w, object)
}

func (c *Conclusion) json() conclusionJSON {
	object := conclusionJSON{
		Schema: jsonSchema, Verdict: c.Verdict(), Tree: c.Plan.Tree, Base: c.Plan.Base,
		Files: append([]string{}, c.Plan.Files...), Protocols: append([]Protocol{}, c.Plan.Protocols...), Scenarios: []scenarioJSON{},
		Regressions: findingsJSON(c.Regressions), Repairs: findingsJSON(c.Repairs), Known: findingsJSON(c.Known),
		Unchecked: append([]Gap{}, c.Unchecked...), Outside: append([]Place{}, c.Plan.Outside...),
	}
	for _, r := range c.Results {
		s := c.Plan.Scenarios[r.Number-1]
		object.Scenarios = append(object.Scenarios,
			scenarioJSON{s.Protocol, s.Params, s.Why, c.Plan.Case(r).Outcome, r.Head.States, r.Base.States, r.Base.Cached, r.Seconds})
	}
	return object
}

// WriteRefusalJSON writes the object of a review that could not be made.
func WriteRefusalJSON(w io.Writer, refusal error) error {
	object := (&Conclusion{Plan: &Plan{}}).json()
	object.Verdict, object.Error = report.Broken, refusal.Error()
	return encode(w, object)
}

func findingsJSON(findings []Finding) []findingJSON {
	list := []findingJSON{}
	for _, f := range findings {
		entry := findingJSON{Protocol: f.Protocol, Params: f.Params, Property: f.Property.Name, Command: f.command(), Page: f.Page}
		if f.Property.Trace != nil {
			// The text of whole C files belongs in a saved trace, not in each entry.
			trace := *f.Property.Trace
			trace.Sources = map[string]string{}
			entry.Trace = &trace
		}
		list = append(list, entry)
	}
	return list
}

func encode(w io.Writer, object conclusionJSON) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}
