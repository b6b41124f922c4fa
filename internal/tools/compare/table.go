// Package compare sets a model's variants against its properties and counters.
package compare

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/atomicfile"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/traces"
)

// Table is a comparison.
type Table struct {
	Model string
	// Doc is the model's own sentence, and Docs holds those of its properties and variants.
	Doc               string
	Docs, VariantDocs map[string]string
	// Params holds the settings that are the same in every search.
	Params []checker.Param
	Sweep  *Sweep
	// Properties and Counters name the rows. A variant need not have them all.
	Properties, Counters []string
	Variants             []*Variant
	// Complete is false if a limit or an interrupt cut some search short.
	Complete bool
}

// Sweep is a range of values for an integer parameter.
type Sweep struct {
	Param string `json:"param"`
	From  int    `json:"from"`
	To    int    `json:"to"`
}

func (s Sweep) String() string { return fmt.Sprintf("%s=%d..%d", s.Param, s.From, s.To) }

// Variant is a column of the table.
type Variant struct {
	Name     string
	Cells    map[string]*Cell
	Counters []checker.Counter
	// Notes says why cells are empty or unknown.
	Notes []string
}

// Cell is the verdict on one property of one variant.
type Cell struct {
	Verdict checker.Verdict
	// Size, in a sweep, is the first value at which the property did not hold, or
	// else the last at which it was checked.
	Size *int
	// Command is the mc check that gives the verdict.
	Command string
	// Trace is the counterexample, and Page the file in which it was saved.
	Trace *traces.Trace
	Page  string
}

// SaveTraces writes each counterexample into dir as a page.
func (t *Table) SaveTraces(dir string) error {
	for column, variant := range t.Variants {
		for row, property := range t.Properties {
			cell := variant.Cells[property]
			if cell == nil || cell.Trace == nil {
				continue
			}
			page := filepath.Join(dir, cellID(column, row)+"-"+words.FileName(variant.Name, property)+".html")
			err := atomicfile.Write(page, func(w io.Writer) error { return traces.Write(w, cell.Trace, traces.HTML, traces.Options{}) })
			if err != nil {
				return err
			}
			cell.Page = page
		}
	}
	return nil
}

func cellID(column, row int) string { return fmt.Sprintf("%d-%d", column+1, row+1) }

// title gives "launcher (subs=1..4 stop=0)".
func (t *Table) title() string {
	if settings := t.settings(); settings != "" {
		return t.Model + " (" + settings + ")"
	}
	return t.Model
}

func (t *Table) settings() string {
	var settings []string
	if t.Sweep != nil {
		settings = append(settings, t.Sweep.String())
	}
	for _, param := range t.Params {
		settings = append(settings, target.Setting(param.Name, param.Value))
	}
	return strings.Join(settings, " ")
}

func (v *Variant) heading() string {
	if v.Name == "" {
		return "verdict"
	}
	return v.Name
}

// absent fills a cell for what the variant does not declare.
const absent = "-"

func (t *Table) cellText(cell *Cell) string {
	switch {
	case cell == nil:
		return absent
	case cell.Size == nil || cell.Verdict == checker.Holds && *cell.Size == t.Sweep.To:
		return string(cell.Verdict)
	case cell.Verdict == checker.Holds:
		return fmt.Sprintf("holds to %d", *cell.Size)
	}
	return fmt.Sprintf("%s at %d", cell.Verdict, *cell.Size)
}

// counter returns the range of an event. One that a counted variant never meets is 0.
func (v *Variant) counter(name string) (counter checker.Counter, known bool) {
	if i := slices.IndexFunc(v.Counters, func(c checker.Counter) bool { return c.Name == name }); i >= 0 {
		return v.Counters[i], true
	}
	return checker.Counter{Name: name}, v.Counters != nil
}

func (v *Variant) counterText(name string) string {
	switch counter, known := v.counter(name); {
	case !known:
		return string(checker.Unknown)
	case counter.Unbounded:
		return fmt.Sprintf("%d..unbounded", counter.Min)
	case counter.Min == counter.Max:
		return strconv.FormatInt(counter.Min, 10)
	default:
		return fmt.Sprintf("%d..%d", counter.Min, counter.Max)
	}
}

// notes is what stands under the table.
func (t *Table) notes() []string {
	var notes []string
	if t.Sweep != nil {
		notes = append(notes, fmt.Sprintf("\"at N\" is the smallest value of %s with that verdict.", t.Sweep.Param))
	}
	if len(t.Counters) > 0 {
		note := "A counter shows its least and greatest value over all complete runs"
		if t.Sweep != nil {
			note += ", at " + target.Setting(t.Sweep.Param, strconv.Itoa(t.Sweep.To))
		}
		notes = append(notes, note+".")
	}
	for _, variant := range t.Variants {
		for _, note := range variant.Notes {
			if variant.Name != "" {
				note = variant.Name + ": " + note
			}
			notes = append(notes, note)
		}
	}
	return notes
}
