package interp

import (
	"go/token"
	"slices"

	"github.com/mc/mc/checker/internal/code"
)

// executeGhost runs an instruction that the search skips. A fault in it must not
// change the run, so it spoils the next note instead.
func (m *Machine) executeGhost(f *frame, in *code.Instr) {
	r := m.regs[f.base:]
	result := r[in.Dst:][:in.Size]
	m.quiet++
	defer func() {
		m.quiet--
		switch problem := recover().(type) {
		case nil:
		case runtimeFault:
			m.spoilt = string(problem)
			clear(result)
			f.pc++
		default:
			panic(problem)
		}
	}()
	fn, args := m.get(r, in.A), in.Args
	switch {
	case in.Op == code.OpCall:
		fn = code.Value{N: int64(in.Func.ID)}
	case in.Op == code.OpCallValue, in.Op == code.OpIntrinsic && code.Intrinsic(in.N) == code.InNarrate:
		args = args[1:]
	default:
		m.execute(f, in)
		return
	}
	inputs := make([]code.Value, sizeOf(args))
	m.gather(inputs, r, args)
	values, escaped := m.callQuietly(notNil(fn), inputs...)
	if !escaped.IsZero() {
		panic(runtimeFault(m.describePanic(escaped)))
	}
	copy(result, values)
	f.pc++
}

// callQuietly runs a function to its end, on a stack of its own and without steps.
func (m *Machine) callQuietly(fn code.Value, args ...code.Value) (results []code.Value, escaped code.Value) {
	saved := m.thread
	var spare thread
	if n := len(m.spareThreads); n > 0 {
		spare, m.spareThreads = m.spareThreads[n-1], m.spareThreads[:n-1]
	}
	m.thread = thread{frames: spare.frames[:0], regs: spare.regs[:0], self: saved.self, outer: append(append(spare.outer[:0], saved.outer...), saved.frames...)}
	m.quiet++
	copy(m.pushValue(fn), args)
	m.run()
	m.quiet--
	results, escaped = m.results, m.escaped
	m.thread, m.spareThreads = saved, append(m.spareThreads, m.thread)
	return results, escaped
}

func (m *Machine) narration(in *code.Instr, r []code.Value) {
	story, a := m.outcome.Story, m.get(r, in.A)
	switch code.Intrinsic(in.N) {
	case code.InNote:
		note := m.text(a)
		if m.spoilt != "" {
			note, m.spoilt = note+" (an argument could not be computed: "+m.spoilt+")", ""
		}
		if len(story.Notes) == 0 {
			story.Noted = m.place()
		}
		story.Notes = append(story.Notes, note)
	case code.InLog:
		story.Logs = append(story.Logs, m.text(a))
	case code.InNarrate:
		m.callQuietly(notNil(a))
	case code.InWaiting:
		if caller := len(m.frames) - 2; caller >= 0 {
			m.regs[m.frames[caller].base+code.RegWaiting] = a
		}
	case code.InWaitsFor:
		story.Wait = Wait{For: m.text(a), Detectable: m.get(r, in.B).N != 0}
	case code.InWaitsOn:
		if a.N >= 0 && a.N < int64(len(m.sys.Processes)) && !slices.Contains(story.Wait.On, int(a.N)) {
			story.Wait.On = append(story.Wait.On, int(a.N))
		}
	}
}

// explainWait records where the process waits, and the innermost explanation.
func (m *Machine) explainWait() {
	if !m.narrate {
		return
	}
	m.outcome.Story.End = m.place()
	if !m.Explain {
		return
	}
	for _, f := range slices.Backward(m.frames) {
		if explain := m.regs[f.base+code.RegWaiting]; !explain.IsZero() {
			m.callQuietly(explain)
			return
		}
	}
}

// describePanic renders a panic's value, through its Error or String method if it has one.
func (m *Machine) describePanic(v code.Value) string {
	t := m.typeOf(v)
	for _, key := range []int32{m.sys.Program.ErrorMethod, m.sys.Program.StringMethod} {
		if method := t.Methods[key]; method != nil {
			bound := code.Value{Kind: code.Box, N: int64(method.ID), Obj: v.Obj}
			if results, escaped := m.callQuietly(bound); escaped.IsZero() {
				return m.text(results[0])
			}
		}
	}
	if t.Class == code.Text {
		return m.text(m.unbox(v)[0])
	}
	return m.show(m.unbox(v), t)
}

// place is the innermost line of the model's own code, or failing that of a library.
func (m *Machine) place() Place {
	frames := m.frames
	if len(m.outer) > 0 {
		frames = slices.Concat(m.outer, frames)
	}
	if len(frames) == 0 {
		return Place{Position: m.sys.Program.Position(m.sys.Program.Model.Pos)}
	}
	best := 0
	for i, f := range frames {
		if f.fn.Origin <= frames[best].fn.Origin {
			best = i
		}
	}
	f := frames[best]
	place := Place{Position: m.sys.Program.Position(m.lineOf(f, best >= len(m.outer))), Function: f.fn.Name, Mirrors: f.fn.Mirrors}
	for _, callee := range frames[best+1:] {
		if callee.fn.Origin == code.Library {
			place.Call = callee.fn.Name
			break
		}
	}
	return place
}

// lineOf puts a frame that is running a deferred call at its defer statement.
func (m *Machine) lineOf(f frame, hasRegisters bool) token.Pos {
	in := &f.fn.Code[f.pc]
	if hasRegisters && (in.Op == code.OpRunDefers || in.Op == code.OpUnwind) {
		if site := m.regs[f.base+code.RegDeferSite].N; site > 0 {
			return f.fn.Code[site-1].Pos
		}
	}
	return in.Pos
}
