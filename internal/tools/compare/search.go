package compare

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/target"
)

// Options says what to compare.
type Options struct {
	// Variants is empty for all of them.
	Variants []string
	// Search gives every search its parameters, properties, threads and limits.
	Search checker.Options
	// Timeout is for each search; 0 means no limit.
	Timeout time.Duration
	Sweep   *Sweep
	// Progress, if set, is told which search has got how far.
	Progress func(search string, at checker.Progress)
}

// Run compares the variants of the model that checker.Load finds at ref.
func Run(ctx context.Context, ref string, options Options) (*Table, error) {
	model, err := target.Load(ref)
	if err != nil {
		return nil, err
	}
	c := comparison{Options: options, ref: ref, model: model, table: &Table{Sweep: options.Sweep, Complete: true, Docs: map[string]string{}, VariantDocs: map[string]string{}}}
	columns, err := c.plan()
	if err != nil {
		return nil, err
	}
	for _, column := range columns {
		if err := c.fill(ctx, column); err != nil {
			return nil, err
		}
	}
	slices.Sort(c.table.Counters)
	c.table.Counters = slices.Compact(c.table.Counters)
	return c.table, nil
}

// assertions is the property that every search checks.
const assertions = "assertions"

type comparison struct {
	Options
	ref   string
	model *checker.Model
	table *Table
}

// column is a variant with the sizes that it accepts, smallest first.
type column struct {
	*Variant
	sizes []size
}

type size struct {
	target.Target
	// value is that of the swept parameter, if there is one.
	value      *int
	properties []string
}

// plan describes every variant at every size, so that a misspelt name is refused
// before anything is searched.
func (c *comparison) plan() ([]column, error) {
	names, err := c.variantNames()
	if err != nil {
		return nil, err
	}
	var columns []column
	var refusal error
	for _, name := range names {
		column, err := c.planColumn(name)
		if refusal == nil {
			refusal = err
		}
		columns = append(columns, column)
		c.table.Variants = append(c.table.Variants, column.Variant)
	}
	if c.table.Model == "" {
		return nil, refusal
	}
	return columns, c.chooseRows()
}

func (c *comparison) variantNames() ([]string, error) {
	description, err := c.model.Describe(checker.Config{})
	if err != nil {
		// The defaults may be refused where the user's settings are not.
		var first string
		if len(c.Variants) > 0 {
			first = c.Variants[0]
		}
		if description, err = c.model.Describe(c.sizesOf(first)[0].Config); err != nil {
			return nil, err
		}
	}
	var declared []string
	for _, variant := range description.Variants {
		declared = append(declared, variant.Name)
	}
	var chosen []string
	for _, name := range c.Variants {
		if !slices.Contains(declared, name) {
			return nil, errors.New(words.Unknown("variant", name, declared))
		}
		chosen = appendNew(chosen, name)
	}
	switch {
	case chosen != nil:
		return chosen, nil
	case declared != nil:
		return declared, nil
	}
	return []string{""}, nil
}

func appendNew(list []string, name string) []string {
	if slices.Contains(list, name) {
		return list
	}
	return append(list, name)
}

func (c *comparison) sizesOf(variant string) []size {
	base := target.Target{Ref: c.ref, Config: checker.Config{Variant: variant, Params: c.Search.Params}}
	if c.Sweep == nil {
		return []size{{Target: base}}
	}
	var sizes []size
	for step := range c.Sweep.To - c.Sweep.From + 1 {
		value := c.Sweep.From + step
		base.Params = map[string]string{c.Sweep.Param: strconv.Itoa(value)}
		maps.Copy(base.Params, c.Search.Params)
		sizes = append(sizes, size{Target: base, value: &value})
	}
	return sizes
}

// planColumn also returns the first refusal of a size.
func (c *comparison) planColumn(variant string) (planned column, refusal error) {
	planned.Variant = &Variant{Name: variant, Cells: map[string]*Cell{}}
	for _, size := range c.sizesOf(variant) {
		description, err := c.model.Describe(size.Config)
		if err != nil {
			planned.Notes = append(planned.Notes, fmt.Sprintf("left out%s: %v", c.at(size), err))
			if refusal == nil {
				refusal = err
			}
			continue
		}
		if c.table.Model == "" {
			c.table.Model, c.table.Params = description.Name, slices.Clone(description.Params)
		}
		c.table.Doc = description.Doc
		for _, declared := range description.Variants {
			c.table.VariantDocs[declared.Name] = declared.Doc
		}
		c.table.Params = slices.DeleteFunc(c.table.Params, func(p checker.Param) bool {
			return c.Sweep != nil && p.Name == c.Sweep.Param || !slices.Contains(description.Params, p)
		})
		for _, property := range description.Properties {
			size.properties, c.table.Docs[property.Name] = append(size.properties, property.Name), propertyDoc(property)
			c.table.Properties = appendNew(c.table.Properties, property.Name)
		}
		planned.sizes = append(planned.sizes, size)
	}
	return planned, refusal
}

// at gives " at subs=3" in a sweep.
func (c *comparison) at(s size) string {
	if s.value == nil {
		return ""
	}
	return " at " + target.Setting(c.Sweep.Param, strconv.Itoa(*s.value))
}

// chooseRows keeps the properties that were asked for, with the built-in ones last.
func (c *comparison) chooseRows() error {
	for _, name := range c.Search.Properties {
		if !slices.Contains(c.table.Properties, name) {
			return errors.New(words.Unknown("property", name, c.table.Properties))
		}
	}
	var own, builtIn []string
	for _, name := range c.table.Properties {
		switch {
		case len(c.Search.Properties) > 0 && !slices.Contains(c.Search.Properties, name) && name != assertions:
		case name == assertions || name == "deadlock":
			builtIn = append(builtIn, name)
		default:
			own = append(own, name)
		}
	}
	c.table.Properties = slices.Concat(own, builtIn)
	return nil
}

func (c *comparison) fill(ctx context.Context, column column) error {
	for _, size := range column.sizes {
		cut, err := c.decide(ctx, column.Variant, size)
		if err != nil || cut {
			return err // a larger size would be cut too
		}
	}
	if len(column.sizes) == 0 {
		return nil
	}
	last := column.sizes[len(column.sizes)-1]
	if c.Sweep != nil && *last.value != c.Sweep.To {
		return nil
	}
	return c.count(ctx, column.Variant, last)
}

// decide checks the properties that have held at every smaller size.
func (c *comparison) decide(ctx context.Context, variant *Variant, at size) (cut bool, err error) {
	open := slices.DeleteFunc(slices.Clone(at.properties), func(name string) bool {
		cell := variant.Cells[name]
		return !slices.Contains(c.table.Properties, name) || cell != nil && cell.Verdict != checker.Holds
	})
	if len(open) == 0 {
		return false, nil
	}
	ctx, cancel, options := c.searchOf(ctx, at)
	defer cancel()
	options.Properties, options.All = open, true
	result, err := c.model.Check(ctx, options)
	if err != nil {
		return false, err
	}
	undecided := false
	for _, p := range result.Properties {
		if slices.Contains(open, p.Name) {
			variant.Cells[p.Name] = &Cell{Verdict: p.Verdict, Size: at.value, Command: at.Command([]string{p.Name}), Trace: p.Trace}
			undecided = undecided || p.Verdict == checker.Unknown
		}
	}
	if result.Stopped != "" {
		c.table.Complete = false
		variant.Notes = append(variant.Notes, fmt.Sprintf("the search%s was cut short: %s", c.at(at), result.Stopped))
	} else if undecided {
		variant.Notes = append(variant.Notes, fmt.Sprintf("a failed assertion%s leaves other properties unknown", c.at(at)))
	}
	return result.Stopped != "", nil
}

// uncountable lists the reasons for having no counts that are no limit's doing.
var uncountable = []string{"an assertion fails", "no run comes to an end"}

func (c *comparison) count(ctx context.Context, variant *Variant, at size) error {
	ctx, cancel, options := c.searchOf(ctx, at)
	defer cancel()
	options.Properties = nil
	counts, err := c.model.Count(ctx, options)
	if err != nil {
		return err
	}
	if counts.Unknown != "" {
		c.table.Complete = c.table.Complete && slices.Contains(uncountable, counts.Unknown)
		variant.Notes = append(variant.Notes, "no counts: "+counts.Unknown)
		return nil
	}
	variant.Counters = append([]checker.Counter{}, counts.Counters...)
	for _, counter := range counts.Counters {
		c.table.Counters = append(c.table.Counters, counter.Name)
	}
	return nil
}

func (c *comparison) searchOf(ctx context.Context, at size) (context.Context, context.CancelFunc, checker.Options) {
	options := c.Search
	options.Config = at.Config
	if c.Progress != nil {
		options.Progress = func(progress checker.Progress) { c.Progress(at.String(), progress) }
	}
	cancel := context.CancelFunc(func() {})
	if c.Timeout > 0 {
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
	}
	return ctx, cancel, options
}
