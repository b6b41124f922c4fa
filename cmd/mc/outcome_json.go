package main

import (
	"errors"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/traces"
)

// jsonSchema is the version of what --format json prints. Fields may be added
// without raising it.
const jsonSchema = 1

type outcomeJSON struct {
	Schema      int             `json:"schema"`
	Model       string          `json:"model"`
	Variant     string          `json:"variant"`
	Params      target.Params   `json:"params"`
	Verdict     checker.Verdict `json:"verdict"`
	Passed      bool            `json:"passed"`
	Complete    bool            `json:"complete"`
	Stopped     string          `json:"stopped,omitempty"`
	Exact       bool            `json:"exact"`
	MissChance  *float64        `json:"miss_chance,omitempty"`
	Reduced     bool            `json:"reduced"`
	States      int64           `json:"states"`
	Transitions int64           `json:"transitions"`
	Depth       int             `json:"depth"`
	Seconds     float64         `json:"seconds"`
	// UnreachedLines is there after a complete search.
	UnreachedLines *int                `json:"unreached_lines,omitempty"`
	Profile        *checker.Profile    `json:"profile,omitempty"`
	Properties     []propertyJSON      `json:"properties"`
	Vacuous        []vacuityJSON       `json:"vacuous"`
	Remarks        []string            `json:"remarks"`
	Unchecked      []checker.Unchecked `json:"unchecked"`
}

type propertyJSON struct {
	Name    string          `json:"name"`
	Kind    string          `json:"kind"`
	Verdict checker.Verdict `json:"verdict"`
	Trace   *traceJSON      `json:"trace,omitempty"`
	Role    checker.Role    `json:"role,omitempty"`
}

// traceJSON is a run without the sources that a saved trace carries.
type traceJSON struct {
	Summary   string            `json:"summary"`
	Condition *traces.Condition `json:"condition,omitempty"`
	Points    []traces.Point    `json:"points,omitempty"`
	Repeats   *int              `json:"repeats,omitempty"`
	LoopStart *int              `json:"loop_start"`
	Steps     []traces.Step     `json:"steps"`
	Final     []traces.Standing `json:"final"`
}

type vacuityJSON struct {
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Message string `json:"message"`
}

func (o outcome) json() outcomeJSON {
	object := outcomeJSON{
		Schema: jsonSchema, Model: o.Model.Name, Variant: o.Model.Variant, Params: target.ParamsOf(o.Model.Params),
		Verdict: o.Verdict, Passed: o.exitCode() == exitPass, Complete: o.Complete, Stopped: o.Stopped,
		Exact: o.Exact, Reduced: o.Reduced, Profile: o.Profile,
		States: o.States, Transitions: o.Transitions, Depth: o.Depth, Seconds: o.Elapsed.Seconds(),
		Properties: []propertyJSON{}, Vacuous: []vacuityJSON{}, Remarks: orEmpty(o.Remarks), Unchecked: orEmpty(o.Unchecked),
	}
	if o.Complete {
		object.UnreachedLines = &o.UnreachedLines
	}
	if !o.Exact {
		object.MissChance = &o.MissChance
	}
	for _, p := range o.Properties {
		object.Properties = append(object.Properties, propertyJSON{p.Name, p.Kind, p.Verdict, newTraceJSON(p.Trace), p.Role})
	}
	for _, vacuity := range o.Vacuous {
		object.Vacuous = append(object.Vacuous, vacuityJSON(vacuity))
	}
	return object
}

func newTraceJSON(trace *traces.Trace) *traceJSON {
	if trace == nil {
		return nil
	}
	steps := make([]traces.Step, len(trace.Steps))
	for i, step := range trace.Steps {
		step.Changes = orEmpty(step.Changes)
		steps[i] = step
	}
	return &traceJSON{
		Summary: trace.Summary, Condition: trace.Condition, Points: trace.Points, Repeats: trace.Repeats,
		LoopStart: trace.LoopStart, Steps: steps, Final: orEmpty(trace.Final),
	}
}

// orEmpty makes a nil slice encode as [] rather than null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

type refusalJSON struct {
	Schema   int             `json:"schema"`
	Verdict  checker.Verdict `json:"verdict"`
	Passed   bool            `json:"passed"`
	Complete bool            `json:"complete"`
	Error    errorJSON       `json:"error"`
}

type errorJSON struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
}

// refuse ends a command on a bad model. A script that asked for JSON still gets
// its one object.
func refuse(con *console, format outputFormat, err error) (exitCode, error) {
	if format != jsonFormat {
		return exitBadInput, err
	}
	refusal := refusalJSON{Schema: jsonSchema, Verdict: checker.Unknown, Error: errorJSON{Message: err.Error()}}
	if placed, ok := errors.AsType[*checker.Error](err); ok {
		refusal.Error = errorJSON{placed.Message, placed.Position.File, placed.Position.Line, placed.Position.Column}
	}
	return exitBadInput, errors.Join(err, con.printJSON(refusal))
}
