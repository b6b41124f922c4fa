package review

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mc/mc/internal/postgres/csource"
)

// accountant puts each change to the C in its place in the plan.
type accountant struct {
	*Review
	// files holds the changed C files, and then the others that a harness reads.
	files      [2][]*csource.File
	difference csource.Difference
	uses       [2]*uses
	// altered maps each name whose meaning has changed to the changed name that it stems from.
	// origins holds the changed declarations of those.
	altered map[string]string
	origins map[string][]*csource.Part
	// reached holds the altered names that some Line or Gap stands for.
	reached map[string]bool
}

func (r *Review) account() error {
	a := accountant{Review: r, reached: map[string]bool{}}
	if len(r.Files) == 0 {
		return nil
	}
	if err := a.read(); err != nil {
		return err
	}
	for _, s := range sides {
		a.uses[s] = newUses(s, r.protocols, a.files[s])
	}
	a.findAltered()
	for _, pair := range a.difference.Functions {
		a.function(pair)
	}
	a.declarations()
	a.otherFiles()
	a.markRewritten()

	slices.SortStableFunc(r.Lines, func(x, y Line) int { return x.compare(y.Place) })
	slices.SortStableFunc(r.Outside, Place.compare)
	r.Outside = slices.Compact(r.Outside)
	return nil
}

// read compares the unchanged inputs too, since a changed macro changes its users.
func (a *accountant) read() error {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Files, a.inputs())))) {
		if !isC(name) {
			continue
		}
		for _, s := range sides {
			text, _, err := a.trees[s].Text(name)
			if err != nil {
				return err
			}
			a.files[s] = append(a.files[s], csource.Parse(name, text))
		}
	}
	a.difference = csource.Compare(a.files[base], a.files[head])
	return nil
}

// change is a statement that differs between the sides, in its text or in its meaning.
type change struct {
	side side
	*csource.Statement
	// through is the changed macro, type or variable, if the text is the same.
	through string
	// overtaken is true if the text is the same, but another statement has been moved past it.
	overtaken bool
}

func version(pair csource.Pair, s side) *csource.Definition {
	if s == base {
		return pair.Before
	}
	return pair.After
}

func (a *accountant) changes(pair csource.Pair) (list []change) {
	for _, s := range []side{head, base} {
		d := version(pair, s)
		if d == nil {
			continue
		}
		for _, statement := range d.Statements {
			switch {
			case statement.Kind == csource.Log && a.altered[statement.Word()] == "":
			case pair.Twin[statement] == nil:
				list = append(list, change{side: s, Statement: statement})
			case s == head:
				if through := a.alteredIn(d, statement); through != "" {
					list = append(list, change{side: s, Statement: statement, through: through})
				}
			}
		}
	}
	for _, statement := range a.overtaken(pair) {
		list = append(list, change{side: base, Statement: statement, overtaken: true})
	}
	return list
}

func (a *accountant) function(pair csource.Pair) {
	var outside *Place
	told := map[GapKind]bool{}
	for _, c := range a.changes(pair) {
		d := version(pair, c.side)
		at, uses := locate(pair, c), a.uses[c.side]
		if len(uses.runBy(d)) > 0 {
			a.mustRun(pair, c, at)
			continue
		}
		protocolWork := uses.protocolWork(d, c)
		if c.through != "" {
			// A macro may have lost its part in a protocol.
			protocolWork = cmp.Or(protocolWork, a.uses[base].protocolWork(d, c))
		}
		switch why := uses.assumed(d); {
		case why != "":
			// One entry stands for the whole function, as none of it is run.
			if !told[Assumed] {
				a.unchecked(Assumed, at, c, fmt.Sprintf("%s, but %s", c.subject(), why))
			}
			told[Assumed] = true
		case protocolWork != "":
			a.unchecked(Unreached, at, c, fmt.Sprintf("%s: it %s, in code that no harness reaches", c.subject(), protocolWork))
			told[Unreached] = true
		case outside == nil && c.through == "":
			at.Reason = "no harness reaches it"
			outside = &at
		}
	}
	if outside != nil && len(told) == 0 {
		a.Outside = append(a.Outside, *outside)
	}
	a.rewordedHeads(pair)
	a.unreadArguments(pair)
	a.expandedOtherwise(pair)
}

func (c change) subject() string {
	switch {
	case c.through != "":
		return fmt.Sprintf("this line depends on %s, which has changed", c.through)
	case c.overtaken:
		return "a statement has been moved past this line"
	case c.side == base:
		return fmt.Sprintf("line %d of the base is changed or gone", c.Line())
	}
	return "this line has changed"
}

// locate gives a deleted statement the line of the tree that now stands nearest to its place.
func locate(pair csource.Pair, c change) Place {
	d := cmp.Or(pair.After, pair.Before)
	at := Place{File: d.File, Name: d.Name}
	switch {
	case c.side == head:
		at.Line = c.Line()
	case c.overtaken:
		at.Line = pair.Twin[c.Statement].Line()
	case pair.After != nil:
		at.Line = d.Line()
		for _, earlier := range pair.Before.Statements[:slices.Index(pair.Before.Statements, c.Statement)] {
			if twin := pair.Twin[earlier]; twin != nil {
				at.Line = min(twin.EndLine()+1, d.EndLine())
				// A statement that took its place comes next.
				if next := slices.Index(d.Statements, twin) + 1; next < len(d.Statements) && pair.Twin[d.Statements[next]] == nil {
					at.Line = d.Statements[next].Line()
				}
			}
		}
	}
	return at
}

func (a *accountant) unchecked(kind GapKind, at Place, c change, reason string) {
	at.Reason, a.reached[c.through] = reason, true
	a.Unchecked = append(a.Unchecked, Gap{Place: at, Kind: kind})
}

func (a *accountant) mustRun(pair csource.Pair, c change, at Place) {
	d := version(pair, c.side)
	switch {
	case c.Kind == csource.Directive:
		a.unchecked(Unrun, at, c, c.subject()+": it is conditional, and mc runs the C of one configuration only")
	case c.side == base && len(a.uses[base].barriers(c.Code)) > 0,
		c.through != "" && !slices.Equal(a.uses[base].barriers(c.Code), a.uses[head].barriers(c.Code)):
		a.unchecked(Assumed, at, c, c.subject()+": it is a barrier, and mc takes memory to need none")
	case c.through != "" && !slices.ContainsFunc(a.uses[head].runBy(d), (*protocol).differs):
		// The change has left the program as it was.
	default:
		at.Reason = c.subject() + ", and no scenario runs it"
		a.reached[c.through] = true
		a.addLine(at, pair, newProbe(c.side, d, c.Statement))
	}
}

func (a *accountant) addLine(at Place, pair csource.Pair, probes ...probe) {
	for _, probe := range probes {
		for _, p := range a.uses[probe.side].runBy(version(pair, probe.side)) {
			p.needed = true
		}
	}
	a.Lines = append(a.Lines, Line{Place: at, probes: probes})
}

// rewordedHeads asks that each branch of a changed condition is taken, on either side. That
// the condition was evaluated says little if it was false every time.
func (a *accountant) rewordedHeads(pair csource.Pair) {
	if pair.After == nil || !slices.ContainsFunc(a.uses[head].runBy(pair.After), (*protocol).differs) {
		return
	}
	asked := map[*csource.Statement]bool{}
	for _, s := range pair.After.Statements {
		twin, condition := pair.Twin[s], s.Parent
		if twin == nil || condition == nil || s.Kind == csource.Passive || s.Kind == csource.Directive {
			continue
		}
		if pair.Twin[condition] != nil && a.alteredIn(pair.After, condition) == "" || asked[condition] && s.Word() != "else" {
			continue
		}
		asked[condition] = true
		a.addLine(Place{
			File: pair.After.File, Line: condition.Line(), Name: pair.After.Name,
			Reason: fmt.Sprintf("this condition has changed, and no scenario takes its branch to line %d", s.Line()),
		}, pair, newProbe(head, pair.After, s), newProbe(base, pair.Before, twin))
	}
}

// markRewritten notes the protocols that read a changed declaration, or a changed file that is not C.
func (a *accountant) markRewritten() {
	rewritten := map[string]bool{}
	for _, part := range slices.Concat(a.difference.Removed, a.difference.Added) {
		rewritten[part.File] = true
	}
	for _, name := range a.Files {
		rewritten[name] = rewritten[name] || !isC(name)
	}
	for _, p := range a.protocols {
		inputs := p.on[head].Linked.Inputs
		p.rewritten = len(a.difference.Renamed) > 0 || !slices.Equal(p.on[base].Linked.Inputs, inputs) ||
			slices.ContainsFunc(inputs, func(name string) bool { return rewritten[name] })
	}
}

// otherFiles lists the changed files that have been given no place. In C, those differ only
// in comments, names, prototypes, includes or messages.
func (a *accountant) otherFiles() {
	placed := map[string]bool{}
	for _, line := range a.Lines {
		placed[line.File] = true
	}
	for _, gap := range a.Unchecked {
		placed[gap.File] = true
	}
	for _, place := range a.Outside {
		placed[place.File] = true
	}
	for _, name := range a.Files {
		switch {
		case placed[name] || isC(name) && a.uses[head].visible[name]:
		case isC(name):
			a.Outside = append(a.Outside, Place{File: name, Reason: "no harness reads it"})
		default:
			a.Outside = append(a.Outside, Place{File: name, Reason: "it is not C"})
		}
	}
}
