package parse

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/mc/mc/internal/c/ir"
)

// StandInPrefix begins the name of a C function that takes the place of the
// function with the rest of the name. Within it, that name still means the original.
const StandInPrefix = "standin_"

// Linkage says what names mean, beyond what the C says.
type Linkage struct {
	// Hosts holds the functions that are written in Go.
	Hosts map[string]*ir.Host
	// Ignore holds functions whose calls do nothing.
	Ignore map[string]bool
	// Words names integer typedefs that may carry a pointer, besides uintptr_t and intptr_t.
	Words []string
	// Opaque names structs and pointer typedefs that are used as void * is.
	Opaque []string
	// Sealed names structs whose members mean nothing outside a harness, but for those listed.
	Sealed map[string][]string
}

// Program is a set of units, linked. It is not safe for concurrent use.
type Program struct {
	ir.Types
	linkage   Linkage
	isHarness func(file string) bool
	// lowering is the function at work, for the report of a failure.
	lowering *ir.Func

	definitions []*definition
	external    map[string]*definition
	globals     map[string]*global
	variables   map[*cc.Declarator]*ir.Var
	thunks      map[thunk]*ir.Func

	converted map[cc.Type]*ir.Type
	named     map[string]*ir.Type
	// complete has the one definition of each tag, or nil if units disagree.
	complete map[string]cc.Type
}

type unit struct {
	functions map[string]*definition
	statics   map[string]*global
}

type definition struct {
	unit   *unit
	syntax *cc.FunctionDefinition
	fn     *ir.Func
	// used says which parameters the body mentions. It is nil until that is known.
	used []bool
}

type global struct {
	unit       *unit
	declarator *cc.Declarator
	init       *cc.Initializer
}

// Read parses and links the sources.
func Read(ctx context.Context, sources Sources, linkage Linkage) (*Program, error) {
	units, err := readUnits(ctx, sources)
	if err != nil {
		return nil, err
	}
	p := &Program{
		linkage: linkage, isHarness: sources.IsHarness, external: map[string]*definition{}, globals: map[string]*global{}, variables: map[*cc.Declarator]*ir.Var{},
		thunks: map[thunk]*ir.Func{}, converted: map[cc.Type]*ir.Type{}, named: map[string]*ir.Type{}, complete: map[string]cc.Type{},
	}
	inHeaders := map[string]*definition{}
	for _, ast := range units {
		p.noteRecords(ast)
		u := &unit{functions: map[string]*definition{}, statics: map[string]*global{}}
		for list := ast.TranslationUnit; list != nil; list = list.TranslationUnit {
			switch d := list.ExternalDeclaration; d.Case {
			case cc.ExternalDeclarationFuncDef:
				if err := p.addFunction(u, d.FunctionDefinition, inHeaders); err != nil {
					return nil, err
				}
			case cc.ExternalDeclarationDecl:
				p.addGlobals(u, d.Declaration)
			}
		}
	}
	return p, nil
}

func (p *Program) addFunction(u *unit, syntax *cc.FunctionDefinition, inHeaders map[string]*definition) error {
	name, pos := syntax.Declarator.Name(), posOf(syntax.Declarator.NameTok())
	if twin := u.functions[name]; twin != nil && !twin.isWeak() {
		return fmt.Errorf("%s: %s is defined again, after %s", pos, name, posOf(twin.syntax.Declarator))
	}
	if name != original(name) && !p.isHarness(pos.File) {
		return fmt.Errorf("%s: only a harness may define %s, which would take the place of %s", pos, name, original(name))
	}
	place := fmt.Sprint(pos, " ", name)
	if u.functions[name] = inHeaders[place]; u.functions[name] != nil {
		return nil
	}
	d := &definition{unit: u, syntax: syntax}
	u.functions[name] = d
	p.definitions = append(p.definitions, d)
	if path.Ext(pos.File) == ".h" {
		inHeaders[place] = d
	}
	if syntax.Declarator.Linkage() != cc.External {
		return nil
	}
	switch twin := p.external[name]; {
	case twin == nil || twin.isWeak():
		p.external[name] = d
	case !d.isWeak():
		return fmt.Errorf("%s: %s is defined again, after %s", pos, name, posOf(twin.syntax.Declarator))
	}
	return nil
}

func (d *definition) isWeak() bool { return hasAttribute(d.syntax.Declarator.Type(), "weak") }

// addGlobals keeps, of a variable's definitions, the first unit's, and there the one with a value.
func (p *Program) addGlobals(u *unit, declaration *cc.Declaration) {
	for list := declaration.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
		d, init := list.InitDeclarator.Declarator, list.InitDeclarator.Initializer
		if d.IsTypename() || d.Type().Kind() == cc.Function || d.IsExtern() && init == nil {
			continue
		}
		table := p.globals
		if d.Linkage() == cc.Internal {
			table = u.statics
		}
		if twin := table[d.Name()]; twin == nil || twin.unit == u && init != nil {
			table[d.Name()] = &global{unit: u, declarator: d, init: init}
		}
	}
}

// function finds the body that a name has in a unit, stand-ins aside.
func (p *Program) function(u *unit, name string) *definition {
	if u != nil && u.functions[name] != nil && u.functions[name].syntax.Declarator.Linkage() != cc.External {
		return u.functions[name]
	}
	return p.external[name]
}

// Entry returns the function that Go calls by a name: its stand-in, or the only
// function of that name, static or not. It is nil if there is none.
func (p *Program) Entry(name string) *ir.Func {
	for _, candidate := range []string{StandInPrefix + name, name} {
		if d := p.external[candidate]; d != nil {
			return p.lower(d)
		}
	}
	named := slices.DeleteFunc(slices.Clone(p.definitions), func(d *definition) bool { return d.syntax.Declarator.Name() != name })
	if len(named) != 1 {
		return nil
	}
	return p.lower(named[0])
}

// Definition is a function that a unit defines.
type Definition struct {
	Name    string
	Pos     ir.Pos
	EndLine int
	// Lower returns the function's body, which is Lowered if anything has asked for it before.
	Lower   func() *ir.Func
	Lowered *ir.Func
}

// Definitions lists every function, in the order of the units.
func (p *Program) Definitions() []Definition {
	var all []Definition
	for _, d := range p.definitions {
		all = append(all, Definition{
			Name: d.syntax.Declarator.Name(), Pos: posOf(d.syntax), EndLine: posOf(d.syntax.CompoundStatement.Token2).Line,
			Lower: func() *ir.Func { return p.lower(d) }, Lowered: d.fn,
		})
	}
	return all
}

// Lowering says which function is being lowered.
func (p *Program) Lowering() string {
	if p.lowering == nil {
		return "the C"
	}
	return fmt.Sprint(p.lowering.Pos, ": ", p.lowering.Name)
}

// Replaced reports whether a stand-in, in C or in Go, takes the place of a function.
func (p *Program) Replaced(name string) bool {
	return p.external[StandInPrefix+name] != nil || p.linkage.Hosts[name] != nil
}

func posOf(node cc.Node) ir.Pos {
	position := node.Position()
	return ir.Pos{File: position.Filename, Line: position.Line}
}

// globalNamed returns the variable that a name with linkage means in a unit, or nil.
func (p *Program) globalNamed(u *unit, name string) *ir.Var {
	for _, g := range []*global{u.statics[name], p.globals[name]} {
		if g != nil {
			return p.static(g, nil)
		}
	}
	return nil
}

// static makes the variable for a definition that outlives calls. A static
// local's first value may name other locals of its function.
func (p *Program) static(g *global, in *lowerer) *ir.Var {
	if v := p.variables[g.declarator]; v != nil {
		return v
	}
	d := g.declarator
	v := &ir.Var{Name: d.Name(), Type: p.typeOf(d.Type()), Storage: ir.Private, Pos: posOf(d), Volatile: d.IsVolatile()}
	for t := d.Type(); ; {
		if hasAttribute(t, "mc_shared") {
			v.Storage = ir.Shared
		}
		inner, derived := t.(interface{ Elem() cc.Type })
		if !derived {
			break
		}
		t = inner.Elem()
	}
	p.variables[d] = v
	if in == nil {
		in = p.newLowerer(g.unit, &ir.Func{})
	}
	if g.init != nil {
		v.Init = in.initialize(in.variable(v, v.Pos), g.init)
	}
	return v
}

func original(name string) string { return strings.TrimPrefix(name, StandInPrefix) }
