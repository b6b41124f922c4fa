package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules,omitempty"`
	}
	sarifRule struct {
		ID    string       `json:"id"`
		Short sarifMessage `json:"shortDescription"`
		Full  sarifMessage `json:"fullDescription"`
		Help  sarifMessage `json:"help"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool `json:"executionSuccessful"`
		ExitCode            int  `json:"exitCode"`
	}
	sarifResult struct {
		RuleID              string            `json:"ruleId"`
		Level               string            `json:"level"`
		Message             sarifMessage      `json:"message"`
		Locations           []sarifLocation   `json:"locations,omitempty"`
		PartialFingerprints map[string]string `json:"partialFingerprints"`
		CodeFlows           []sarifCodeFlow   `json:"codeFlows,omitempty"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical sarifPhysicalLocation `json:"physicalLocation,omitzero"`
		Message  sarifMessage          `json:"message,omitzero"`
	}
	sarifPhysicalLocation struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region,omitzero"`
	}
	sarifCodeFlow struct {
		ThreadFlows []sarifThreadFlow `json:"threadFlows"`
	}
	sarifThreadFlow struct {
		Locations []sarifStep `json:"locations"`
	}
	sarifStep struct {
		Location       sarifLocation `json:"location"`
		ExecutionOrder int           `json:"executionOrder"`
		Importance     string        `json:"importance"`
	}
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// GitHub refuses a result with more steps.
	mostSARIFSteps = 10_000
)

func writeSARIF(w io.Writer, r Report) error {
	outcome := r.Outcome()
	run := sarifRun{
		Invocations: []sarifInvocation{{outcome == Passed || outcome == Failed, outcome.ExitCode()}},
		Results:     []sarifResult{},
	}
	driver := sarifDriver{Name: r.Tool, Version: r.Version}
	for _, c := range r.Cases {
		if c.Outcome.quiet() {
			continue
		}
		result := newSARIFResult(c)
		run.Results = append(run.Results, result)
		if !slices.ContainsFunc(driver.Rules, func(rule sarifRule) bool { return rule.ID == result.RuleID }) {
			driver.Rules = append(driver.Rules, newSARIFRule(result.RuleID, c.RuleDoc, r.Tool))
		}
	}
	run.Tool.Driver = driver
	return encodeJSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

var outcomeDocs = map[string]string{
	string(Incomplete): "A check could not be decided, which is no pass.",
	string(Broken):     "A check could not start, because of bad input.",
}

func newSARIFRule(id, doc, tool string) sarifRule {
	doc = cmp.Or(doc, outcomeDocs[id], fmt.Sprintf("%s reports %s.", tool, id))
	help := fmt.Sprintf("%s\nThe result's message says what was found and how to reproduce it; %s --help explains the command.", doc, tool)
	return sarifRule{ID: id, Short: sarifText(id), Full: sarifText(doc), Help: sarifText(help)}
}

func newSARIFResult(c Case) sarifResult {
	rule := cmp.Or(c.Rule, string(c.Outcome))
	// GitHub follows an alert from run to run by primaryLocationLineHash alone. One made
	// of the case, rather than of its line, also keeps apart two cases on one line.
	sum := sha256.Sum256([]byte(c.Name + "\x00" + rule))
	result := sarifResult{
		RuleID:              rule,
		Level:               c.Outcome.level(),
		Message:             sarifText(paragraphs(c.Name+": "+c.Message, c.Detail)),
		PartialFingerprints: map[string]string{"mcCase/v1": fmt.Sprintf("%.16x", sum), "primaryLocationLineHash": fmt.Sprintf("%.8x:1", sum)},
	}
	if c.Place.File != "" {
		result.Locations = []sarifLocation{{Physical: sarifPlace(c.Place)}}
	}
	if c.Trace != nil && len(c.Trace.Steps) > 0 {
		result.CodeFlows = []sarifCodeFlow{{[]sarifThreadFlow{sarifFlow(c)}}}
	}
	return result
}

// sarifFlow puts all processes in one flow, which keeps their order plain in any viewer.
func sarifFlow(c Case) sarifThreadFlow {
	trace := c.Trace
	var flow sarifThreadFlow
	for i := max(len(trace.Steps)-mostSARIFSteps, 0); i < len(trace.Steps); i++ {
		step := trace.Steps[i]
		text := step.Process + ": " + cmp.Or(step.Note, step.Call, step.Function)
		for _, change := range step.Changes {
			text += fmt.Sprintf("; %s = %s", change.Name, change.To)
		}
		if trace.LoopStart != nil && *trace.LoopStart == i {
			text = "(the cycle starts) " + text
		}
		importance := "essential"
		if step.Incidental {
			importance = "unimportant"
		}
		place := Place{c.TracePaths[step.File], step.Line}
		if place.File == "" {
			// A viewer cannot open a file that is built into mc.
			place, text = c.Place, fmt.Sprintf("%s (%s:%d)", text, step.File, step.Line)
		}
		location := sarifLocation{Message: sarifText(text)}
		if place.File != "" {
			location.Physical = sarifPlace(place)
		}
		flow.Locations = append(flow.Locations, sarifStep{location, i, importance})
	}
	return flow
}

// In a SARIF message "](" would make a link, and braces a placeholder.
var sarifEscapes = strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}")

func sarifText(text string) sarifMessage { return sarifMessage{sarifEscapes.Replace(text)} }

func sarifPlace(place Place) sarifPhysicalLocation {
	address := url.URL{Path: filepath.ToSlash(place.File)}
	if filepath.IsAbs(place.File) {
		address.Scheme = "file"
	}
	var location sarifPhysicalLocation
	location.Artifact.URI = address.String()
	location.Region.StartLine = place.Line
	return location
}
