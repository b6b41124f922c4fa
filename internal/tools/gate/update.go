package gate

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/atomicfile"
	"github.com/mc/mc/internal/target"
)

// Change is an expectation that an update turned round.
type Change struct {
	Check, Property string
	From, To        checker.Verdict
}

// Accept makes a result's verdicts the expected ones, if all were decided, and
// returns those that changed. Update then writes them to the file.
func (r *Result) Accept() []Change {
	if !r.decided() {
		return nil
	}
	var changes []Change
	for i := range r.Properties {
		if p := &r.Properties[i]; p.differs() {
			changes = append(changes, Change{r.Name, p.Name, p.Expected, p.Verdict})
			p.Expected, p.Trace = p.Verdict, nil
		}
	}
	r.Outcome = r.judge()
	return changes
}

// Update rewrites the file to expect the run's verdicts, and reports whether that
// changed it. A check that was not decided is left as it is.
func (g *Gate) Update(run *Run) (bool, error) {
	text, err := g.Updated(run)
	if err != nil || bytes.Equal(text, g.text) {
		return false, err
	}
	err = atomicfile.Exclusively(context.Background(), g.Path, func() error {
		now, err := readBounded(g.Path)
		if err != nil {
			return err
		}
		if !bytes.Equal(now, g.text) {
			return fmt.Errorf("%s was edited while its checks ran, so it is not updated; run the update again", g.Path)
		}
		return atomicfile.Write(g.Path, func(w io.Writer) error {
			_, err := w.Write(text)
			return err
		})
	})
	return err == nil, err
}

// Updated returns the text that Update writes.
func (g *Gate) Updated(run *Run) ([]byte, error) {
	e := newEditor(g.text)
	for _, result := range run.Checks {
		if result.decided() {
			g.loaded[result.Number-1].pin(e, result)
		}
	}
	text := e.apply()
	if _, err := Parse(g.Path, text); err != nil {
		return nil, fmt.Errorf("%s is not updated, since it would not be valid afterwards: %w", g.Path, err)
	}
	return text, nil
}

// pin writes out all that the check leaves to the model, so that it means the
// same when the model changes a default, or a built-in one gains a property. A
// property that users add to a model of their own is meant to be checked.
func (c loadedCheck) pin(e *editor, result Result) {
	var missing, params, expect []entry
	if c.Variant == "" && result.Variant != "" {
		missing = append(missing, entry{"variant", quote(result.Variant)})
	}

	for _, param := range c.description.Params {
		if _, given := c.Params[param.Name]; given {
			continue
		}
		value := quote(param.Value)
		if param.Type != "string" {
			value = string(target.JSONValue(param.Type, param.Value))
		}
		params = append(params, entry{param.Name, value})
	}
	missing = append(missing, e.extend(c.table, "params", params)...)

	var names []string
	for _, p := range result.Properties {
		names = append(names, p.Name)
		switch _, given := c.Expect[p.Name]; {
		case c.Expected(p.Name) == p.Verdict:
		case given:
			e.replace(c.table.byKey["expect"].byKey[p.Name], quote(string(p.Verdict)))
		default:
			expect = append(expect, entry{p.Name, quote(string(p.Verdict))})
		}
	}
	if c.Properties == nil && c.builtIn() {
		missing = append(missing, entry{"properties", e.list(names, c.table.tail.indent)})
	}
	e.add(c.table, append(missing, e.extend(c.table, "expect", expect)...))
}
