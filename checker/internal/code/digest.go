package code

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// Digest identifies the program, without its positions. Encoded states mean the
// same under programs with equal digests.
func (p *Program) Digest() []byte {
	var text []byte
	text = fmt.Appendf(text, "%v %q", p.Constants, p.Strings)
	for _, t := range p.Types[1:] {
		text = fmt.Append(text, t.Class, t.Size, t.Bits, t.Signed, t.Len, t.Comparable)
		for _, key := range slices.Sorted(maps.Keys(t.Methods)) {
			text = fmt.Append(text, " ", key)
			if t.Methods[key] != nil {
				text = fmt.Append(text, ":", t.Methods[key].ID)
			}
		}
	}
	for _, f := range p.Funcs[1:] {
		text = fmt.Appendln(text, f.Regs, f.RecoverPC)
		for _, in := range f.Code {
			text = fmt.Append(text, " ", in.Op, in.Ghost, in.Dst, in.Size, in.N, in.Args)
			if in.Type != nil {
				text = fmt.Append(text, "t", in.Type.ID)
			}
			if in.Func != nil {
				text = fmt.Append(text, "f", in.Func.ID)
			}
		}
	}
	sum := sha256.Sum256(text)
	return sum[:12]
}

// Counts reports whether the program ever calls model.Count.
func (p *Program) Counts() bool { return p.Calls(InCount) }

// Calls reports whether the program ever calls an intrinsic.
func (p *Program) Calls(which Intrinsic) bool {
	return slices.ContainsFunc(p.Funcs[1:], func(f *Func) bool {
		return slices.ContainsFunc(f.Code, func(in Instr) bool { return in.Op == OpIntrinsic && Intrinsic(in.N) == which })
	})
}
