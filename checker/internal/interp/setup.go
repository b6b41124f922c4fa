package interp

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/vocab"
)

// Limits on what set-up declares.
const (
	MaxProcesses  = 250
	maxProperties = 1000
)

// setUp is what the machine needs only while Model runs.
type setUp struct {
	variant string
	values  map[string]string
	// origins describes each object, for naming the cells that it becomes.
	origins []origin
	// role is that of the properties that are being declared.
	role string
}

func (s *setUp) name(object code.Value, name string, in *code.Func) {
	s.origins[object.Obj].name, s.origins[object.Obj].in = name, in
}

// SetUp runs the package initialisers and Model with a variant, which may be
// empty, and parameter values.
func SetUp(program *code.Program, variant string, values map[string]string) (_ *System, err error) {
	defer fault.Catch(&err)
	sys := &System{Program: program, polls: program.Calls(code.InPoll), Docs: map[string]string{}, overlaps: newOverlaps()}
	for i, s := range program.Strings {
		sys.strings.add(s, int64(i))
	}
	for _, g := range program.Globals {
		sys.cells = append(sys.cells, make([]code.Value, g.Type.Size)...)
	}
	m := sys.NewMachine(make([]bool, len(sys.cells)), true)
	m.begin(nil)
	m.setUp = &setUp{variant: variant, values: values}
	m.atomicAt = 1
	for _, fn := range []*code.Func{program.Init, program.Model} {
		m.push(fn)
		switch {
		case m.run() != panicked:
		case sys.trap != nil:
			return nil, fault.At(m.panickedAt.Position, "set-up cannot go on after the unchecked %v", sys.trap)
		default:
			return nil, fault.At(m.panickedAt.Position, "set-up panics: %s", m.describePanic(m.escaped))
		}
	}
	m.checkDeclarations()
	position := program.Position(program.Model.Pos)
	sys.Properties = append(sys.Properties,
		Property{Name: "assertions", Kind: vocab.Assertions, Position: position},
		Property{Name: "deadlock", Kind: vocab.Deadlock, Position: position})
	numberNamesakes(sys.Processes)
	sys.Covered = m.Covered
	m.freeze()
	return sys, nil
}

func (m *Machine) checkDeclarations() {
	sys, s := m.sys, m.setUp
	if s.variant != "" && sys.Variants == nil {
		panic(fault.Unknown("variant", s.variant, nil))
	}
	var declared []string
	for _, param := range sys.Params {
		declared = append(declared, param.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(s.values)) {
		if !slices.Contains(declared, name) {
			panic(fault.Unknown("parameter", name, declared))
		}
	}
	if len(sys.Processes) == 0 {
		m.refuse("Model declares no process, so there is nothing to check: use model.Process")
	}
}

func numberNamesakes(processes []Process) {
	total, seen := map[string]int{}, map[string]int{}
	for _, p := range processes {
		total[p.Name]++
	}
	for i, p := range processes {
		for total[processes[i].Name] > 1 || processes[i].Name != p.Name && total[processes[i].Name] > 0 {
			processes[i].Name = fmt.Sprintf("%s[%d]", p.Name, seen[p.Name])
			seen[p.Name]++
		}
	}
}

// declare carries out the set-up calls.
func (m *Machine) declare(in *code.Instr, r []code.Value) {
	arg := func(i int) code.Value { return m.get(r, in.Args[i].Reg) }
	switch code.Intrinsic(in.N) {
	case code.InVariant:
		r[in.Dst] = m.newString(m.declareVariants(m.read(arg(0), arg(0).Length())))
	case code.InInt:
		n, _ := strconv.Atoi(m.declareParam("int", arg(0), strconv.Itoa(int(arg(1).N)), arg(2))) // declareParam has checked it
		r[in.Dst] = code.Int(n)
	case code.InBool:
		r[in.Dst] = code.Bool(m.declareParam("bool", arg(0), strconv.FormatBool(arg(1).N != 0), arg(2)) == "true")
	case code.InString:
		r[in.Dst] = m.newString(m.declareParam("string", arg(0), m.text(arg(1)), arg(2)))
	case code.InDescribe:
		m.sys.Docs[m.text(arg(0))] = m.text(arg(1))
	case code.InRole:
		r[in.Dst] = m.newString(m.setUp.role)
		m.setUp.role = m.text(arg(0))
	case code.InRequire:
		if arg(0).N == 0 {
			m.refuse("the model refuses these parameters: %s", m.text(arg(1)))
		}
	case code.InStatic:
		m.declareStatic(m.nameOf("static", arg(0)), arg(1))
	case code.InGuard:
		m.declareGuard(arg(0), m.nameOf("lock", arg(1)), arg(2))
	case code.InProcess:
		r[in.Dst] = code.Int(m.declareProcess(m.nameOf("process", arg(0)), arg(1)))
	case code.InProperty:
		r[in.Dst] = code.Int(m.declareProperty(Property{
			Kind: vocab.Kind(m.text(arg(0))), Name: m.nameOf("property", arg(1)), Position: m.place().Position,
			Condition: Condition{arg(2)}, Trigger: Condition{arg(3)}, Role: m.setUp.role,
		}))
	}
}

func (m *Machine) nameOf(what string, v code.Value) string {
	if strings.TrimSpace(m.text(v)) == "" {
		m.refuse("a %s needs a name", what)
	}
	return m.text(v)
}

func (m *Machine) declareVariants(leaves []code.Value) string {
	var names []string
	for _, leaf := range leaves {
		if slices.Contains(names, m.text(leaf)) {
			m.refuse("variant %q is listed twice", m.text(leaf))
		}
		names = append(names, m.nameOf("variant", leaf))
	}
	switch {
	case len(names) == 0:
		m.refuse("Variant needs at least one name")
	case m.sys.Variants != nil && !slices.Equal(m.sys.Variants, names):
		m.refuse("Variant is called again with other names: a model has one list of variants")
	case m.setUp.variant == "":
		m.sys.Variant = names[0]
	case slices.Contains(names, m.setUp.variant):
		m.sys.Variant = m.setUp.variant
	default:
		panic(fault.Unknown("variant", m.setUp.variant, names))
	}
	m.sys.Variants = names
	return m.sys.Variant
}

// declareParam returns the parameter's value in canonical form.
func (m *Machine) declareParam(kind string, name code.Value, def string, doc code.Value) string {
	param := Param{Name: m.nameOf("parameter", name), Type: kind, Default: def, Value: def, Doc: m.text(doc)}
	for _, earlier := range m.sys.Params {
		if earlier.Name != param.Name {
			continue
		}
		if earlier.Type != kind || earlier.Default != def {
			m.refuse("parameter %q is declared again with another type or default", param.Name)
		}
		return earlier.Value
	}
	if given, ok := m.setUp.values[param.Name]; ok {
		param.Value = parseParam(param, given)
	}
	m.sys.Params = append(m.sys.Params, param)
	return param.Value
}

func parseParam(param Param, given string) string {
	switch param.Type {
	case "int":
		n, err := strconv.Atoi(strings.TrimSpace(given))
		if err != nil {
			panic(fault.New("parameter %s takes an integer, not %q", param.Name, given))
		}
		return strconv.Itoa(n)
	case "bool":
		b, err := strconv.ParseBool(strings.TrimSpace(given))
		if err != nil {
			panic(fault.New("parameter %s takes true or false, not %q", param.Name, given))
		}
		return strconv.FormatBool(b)
	}
	return given
}

func (m *Machine) declareProcess(name string, body code.Value) int {
	if body.IsZero() {
		m.refuse("process %q has a nil body", name)
	}
	if len(m.sys.Processes) == MaxProcesses {
		m.refuse("too many processes: the limit is %d", MaxProcesses)
	}
	m.sys.Processes = append(m.sys.Processes, Process{Name: name, body: body})
	return len(m.sys.Processes) - 1
}

func (m *Machine) declareProperty(p Property) int {
	if p.Name == string(vocab.Assertions) || p.Name == string(vocab.Deadlock) {
		m.refuse("property %q is built in: choose another name", p.Name)
	}
	for _, earlier := range m.sys.Properties {
		if earlier.Name == p.Name {
			m.refuse("property %q is already declared at %s", p.Name, earlier.Position)
		}
	}
	if p.Kind.HasCondition() && !p.Condition.Exists() || p.Kind == vocab.LeadsTo && !p.Trigger.Exists() {
		m.refuse("property %q has a nil condition", p.Name)
	}
	if len(m.sys.Properties) == maxProperties {
		m.refuse("too many properties: the limit is %d", maxProperties)
	}
	m.sys.Properties = append(m.sys.Properties, p)
	return len(m.sys.Properties) - 1
}
