package interp

import (
	"slices"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/vocab"
)

// A witness is a counterexample to "this never happens". These return a copy of the
// system with that claim as its last property, so the search needs to know nothing of witnesses.

// Denying claims that a Sometimes property's condition is never true.
func (s *System) Denying(p Property) *System {
	const value, negation = code.RegInputs, code.RegInputs + 1
	program := *s.Program
	condition := code.Span{Reg: ^int32(len(program.Constants)), Size: 1}
	result := []code.Span{{Reg: negation, Size: 1}}
	not := &code.Func{ID: int32(len(program.Funcs)), Name: "not", Origin: code.Wrapper, Regs: negation + 1, UnwindPC: 3, RecoverPC: 4}
	not.Code = []code.Instr{
		{Op: code.OpCallValue, Dst: value, Size: 1, A: condition.Reg, Args: []code.Span{condition}},
		{Op: code.OpNot, Dst: negation, Size: 1, A: value, Args: []code.Span{{Reg: value, Size: 1}}},
		{Op: code.OpReturn, A: negation, Args: result},
		{Op: code.OpUnwind},
		{Op: code.OpReturn, A: negation, Args: result},
	}
	program.Constants = append(slices.Clip(program.Constants), p.Condition.fn)
	program.Funcs = append(slices.Clip(program.Funcs), not)
	p.Kind, p.Condition.fn = vocab.Always, code.Value{N: int64(not.ID)}
	return s.claiming(&program, p)
}

// Forbidding claims that no process executes any of some marked statements.
func (s *System) Forbidding(statements []int) *System {
	program := *s.Program
	program.Forbidden = statements
	return s.claiming(&program, Property{Kind: vocab.Assertion})
}

func (s *System) claiming(program *code.Program, p Property) *System {
	other := *s
	other.Program, other.Properties = program, append(slices.Clip(s.Properties), p)
	return &other
}

// reachStatement violates the claim of Forbidding, if it is about this statement.
func (m *Machine) reachStatement(statement int) {
	claim := len(m.sys.Properties) - 1
	if m.self >= 0 && m.quiet == 0 && slices.Contains(m.sys.Program.Forbidden, statement) && !slices.Contains(m.outcome.Violates, claim) {
		m.outcome.Violates = append(m.outcome.Violates, claim)
	}
}
