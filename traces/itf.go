package traces

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"strconv"
	"strings"
)

// ITF is defined by ADR-015 of the Apalache project.

type itfTrace struct {
	Meta   itfMeta    `json:"#meta"`
	Vars   []string   `json:"vars"`
	States []itfState `json:"states"`
	Loop   *int       `json:"loop,omitempty"`
}

type itfMeta struct {
	Format      string            `json:"format"`
	Source      string            `json:"source"`
	Description string            `json:"description"`
	Variant     string            `json:"variant,omitempty"`
	Params      []Param           `json:"params,omitempty"`
	Property    string            `json:"property,omitempty"`
	VarTypes    map[string]string `json:"varTypes"`
}

// itfState maps each variable, and "#meta", to its JSON.
type itfState map[string]json.RawMessage

// itfStateMeta describes the step that led to a state.
type itfStateMeta struct {
	Index   int    `json:"index"`
	Process string `json:"process,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Note    string `json:"note,omitempty"`
	Key     bool   `json:"key,omitempty"`
}

// itfVariable is how one variable is written in every state.
type itfVariable struct {
	name string
	// goType is the type that all of its values fit, as in Variable.Type.
	goType string
}

func writeITF(out *bytes.Buffer, t *Trace, _ Options) error {
	doc := itfTrace{
		Meta: itfMeta{
			Format: "ITF", Source: t.Ref, Description: strings.TrimSpace(t.headline() + ". " + t.Summary),
			Variant: t.Variant, Params: t.Params, Property: t.Property.Name, VarTypes: map[string]string{},
		},
		Vars: []string{},
		Loop: t.LoopStart,
	}
	variables := t.itfVariables()
	state := itfState{"#meta": toJSON(itfStateMeta{})}
	for _, initial := range t.allVariables() {
		v := variables[initial.Name]
		doc.Vars = append(doc.Vars, v.name)
		doc.Meta.VarTypes[v.name] = v.apalacheType()
		state[v.name] = v.encode(initial.Value)
	}
	doc.States = append(doc.States, state)
	for i, s := range t.Steps {
		state = maps.Clone(state)
		state["#meta"] = toJSON(itfStateMeta{i + 1, s.Process, s.File, s.Line, s.Note, s.Key})
		for _, c := range s.Changes {
			state[variables[c.Name].name] = variables[c.Name].encode(c.To)
		}
		doc.States = append(doc.States, state)
	}
	enc := json.NewEncoder(out)
	enc.SetIndent("", "  ")
	return enc.Encode(doc)
}

// itfVariables gives each variable one type for the whole run, as typed readers need.
func (t *Trace) itfVariables() map[string]*itfVariable {
	all := t.allVariables()
	variables := map[string]*itfVariable{}
	taken := map[string]bool{}
	for _, v := range all {
		taken[v.Name] = true
	}
	for _, v := range all {
		name := v.Name
		// A leading # is kept for ITF's own fields.
		for strings.HasPrefix(name, "#") || name != v.Name && taken[name] {
			name = "_" + name
		}
		taken[name] = true
		variables[v.Name] = &itfVariable{name, v.Type}
		variables[v.Name].admit(v.Value)
	}
	for _, s := range t.Steps {
		for _, c := range s.Changes {
			variables[c.Name].admit(c.To)
		}
	}
	return variables
}

var decimal = regexp.MustCompile(`^(0|-?[1-9][0-9]*)$`)

// admit falls back to plain text if value is not of the variable's type.
func (v *itfVariable) admit(value string) {
	fits := false
	switch v.goType {
	case "int":
		fits = decimal.MatchString(value)
	case "bool":
		fits = value == "true" || value == "false"
	case "string":
		_, err := strconv.Unquote(value)
		fits = err == nil
	}
	if !fits {
		v.goType = "other"
	}
}

func (v *itfVariable) apalacheType() string {
	switch v.goType {
	case "int":
		return "Int"
	case "bool":
		return "Bool"
	}
	return "Str"
}

func (v *itfVariable) encode(value string) json.RawMessage {
	switch v.goType {
	case "int":
		return json.RawMessage(`{"#bigint":"` + value + `"}`)
	case "bool":
		return json.RawMessage(value)
	case "string":
		value, _ = strconv.Unquote(value) // admit has tried it
	}
	return toJSON(value)
}

func toJSON[T string | itfStateMeta](value T) json.RawMessage {
	data, _ := json.Marshal(value) // neither type can fail
	return data
}
