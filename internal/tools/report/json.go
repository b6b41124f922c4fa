package report

import (
	"encoding/json"
	"io"

	"github.com/mc/mc/traces"
)

type jsonReport struct {
	Schema  int        `json:"schema"`
	Tool    string     `json:"tool"`
	Version string     `json:"version"`
	Outcome Outcome    `json:"outcome"`
	Cases   []jsonCase `json:"cases"`
}

type jsonCase struct {
	Suite   string        `json:"suite,omitempty"`
	Name    string        `json:"name"`
	Outcome Outcome       `json:"outcome"`
	Rule    string        `json:"rule,omitempty"`
	Message string        `json:"message,omitempty"`
	Detail  string        `json:"detail,omitempty"`
	Place   Place         `json:"place,omitzero"`
	Seconds float64       `json:"seconds"`
	Trace   *traces.Trace `json:"trace,omitempty"`
}

func writeJSON(w io.Writer, r Report) error {
	object := jsonReport{Schema: 1, Tool: r.Tool, Version: r.Version, Outcome: r.Outcome(), Cases: []jsonCase{}}
	for _, c := range r.Cases {
		object.Cases = append(object.Cases,
			jsonCase{c.Suite, c.Name, c.Outcome, c.Rule, c.Message, c.Detail, c.Place, c.Elapsed.Seconds(), c.Trace})
	}
	return encodeJSON(w, object)
}

func encodeJSON[T jsonReport | sarifLog](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
