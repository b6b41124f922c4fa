package compare

import (
	"encoding/json"
	"io"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/target"
)

type tableJSON struct {
	Schema   int           `json:"schema"`
	Model    string        `json:"model"`
	Params   target.Params `json:"params"`
	Sweep    *Sweep        `json:"sweep,omitempty"`
	Complete bool          `json:"complete"`
	Variants []variantJSON `json:"variants"`
}

type variantJSON struct {
	Name       string        `json:"name"`
	Properties []cellJSON    `json:"properties"`
	Counters   []counterJSON `json:"counters"`
	Notes      []string      `json:"notes,omitempty"`
}

type cellJSON struct {
	Name    string          `json:"name"`
	Verdict checker.Verdict `json:"verdict"`
	Size    *int            `json:"size,omitempty"`
	Command string          `json:"command"`
	Page    string          `json:"page,omitempty"`
}

type counterJSON struct {
	Name string `json:"name"`
	Min  int64  `json:"min"`
	// Max is null if the counter is unbounded.
	Max       *int64 `json:"max"`
	Unbounded bool   `json:"unbounded"`
}

// WriteJSON writes the table as one object.
func (t *Table) WriteJSON(w io.Writer) error {
	object := tableJSON{Schema: 1, Model: t.Model, Params: target.ParamsOf(t.Params), Sweep: t.Sweep, Complete: t.Complete}
	for _, variant := range t.Variants {
		column := variantJSON{Name: variant.Name, Properties: []cellJSON{}, Counters: []counterJSON{}, Notes: variant.Notes}
		for _, name := range t.Properties {
			if cell := variant.Cells[name]; cell != nil {
				column.Properties = append(column.Properties, cellJSON{name, cell.Verdict, cell.Size, cell.Command, cell.Page})
			}
		}
		for _, name := range t.Counters {
			counter, known := variant.counter(name)
			if !known {
				continue
			}
			entry := counterJSON{Name: name, Min: counter.Min, Unbounded: counter.Unbounded}
			if !counter.Unbounded {
				entry.Max = &counter.Max
			}
			column.Counters = append(column.Counters, entry)
		}
		object.Variants = append(object.Variants, column)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object)
}
