package c

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/mc/mc/internal/c/emit"
	"github.com/mc/mc/internal/c/ir"
	"github.com/mc/mc/internal/c/parse"
)

// Sources says what C to read.
type Sources = parse.Sources

// Kept holds parsed C from one translation to the next.
type Kept = parse.Kept

// StandInPrefix begins the name of a C function that takes the place of another.
const StandInPrefix = parse.StandInPrefix

const (
	module      = "github.com/mc/mc"
	cmemPackage = module + "/internal/c/cmem"
	mainPackage = "translated"

	// The stand-ins that the translation itself calls.
	tryHost      = "__mc_try"
	volatileHost = "__mc_before_volatile"
)

//go:embed cmem/*.go
var cmem embed.FS

// Use says what became of a function.
type Use uint8

// The uses.
const (
	// Unreached functions are called by none that is translated.
	Unreached Use = iota
	Translated
	// Replaced functions have a stand-in, and Ignored ones do nothing.
	Replaced
	Ignored
)

// Function is a function that the C defines.
type Function struct {
	Name, File    string
	Line, EndLine int
	Use           Use
	// Calls names the functions that it mentions, once macros are expanded.
	Calls []string
	// Unread lists the arguments of those calls that a stand-in has no use for.
	Unread []Argument
	// Digest identifies what it does, whatever its place and the names of its locals.
	Digest []byte
}

// Argument is a place, from 0, in the calls of a function.
type Argument = ir.Argument

// Translation is C as Go.
type Translation struct {
	// Files begins with the one that has the C's functions, and line directives for them.
	Files []GoFile
	// Functions lists those of .c files, and those of headers that are not Unreached.
	Functions []Function
	// Assumed names the functions that translated ones call, and that are replaced or ignored.
	// Missing names those that nothing defines, so that a call of one is a trap.
	Assumed, Missing []Call
}

// Call is a function's name, and that of a file in which it is called.
type Call struct{ Name, File string }

// Translate reads the C, and translates the functions that the harness calls and all that they call.
func Translate(ctx context.Context, sources Sources, h *Harness) (_ *Translation, err error) {
	program, err := parse.Read(ctx, sources, h.linkage)
	if err != nil {
		return nil, err
	}
	defer func() {
		// The parser lets some wrong C through, in shapes that nothing here expects.
		if r := recover(); r != nil {
			err = fmt.Errorf("%s could not be translated: %.200s", program.Lowering(), fmt.Sprint(r))
		}
	}()
	out := emit.Emit(h.input(program))
	t := &Translation{Files: []GoFile{{"functions.go", mainPackage, out.Functions}, {"support.go", mainPackage, out.Support}}}
	names, _ := fs.Glob(cmem, "cmem/*.go") // the pattern is valid
	for _, name := range names {
		text, _ := cmem.ReadFile(name) // it has just been listed
		t.Files = append(t.Files, GoFile{path.Base(name), cmemPackage, text})
	}
	t.account(program, h, out.Translated)
	return t, nil
}

func (h *Harness) input(program *parse.Program) emit.Input {
	in := emit.Input{Model: h.model, Imports: append([]emit.Import{
		{Name: "model", Path: module + "/model", Member: "Self"}, {Name: "cmem", Path: cmemPackage, Member: "Trap"},
	}, h.imports...)}
	if host := h.linkage.Hosts[tryHost]; host != nil {
		in.Try = host.Go
	}
	if host := h.linkage.Hosts[volatileHost]; host != nil {
		in.BeforeVolatile = host.Go
	}
	for _, e := range h.entries {
		bound := emit.Entry{Go: e.goName, Name: e.cName, Func: program.Entry(e.cName), Result: emit.Crossing{Go: e.result, C: program.HostType(e.result)}}
		for _, param := range e.params {
			bound.Params = append(bound.Params, emit.Crossing{Go: param, C: program.HostType(param)})
		}
		in.Entries = append(in.Entries, bound)
	}
	return in
}

func (t *Translation) account(program *parse.Program, h *Harness, translated []*ir.Func) {
	// A stand-in that calls the original only watches it.
	watched := map[string]bool{}
	for _, fn := range translated {
		watched[fn.Name] = true
	}
	for _, fn := range translated {
		for _, name := range fn.Calls {
			if call := (Call{name, fn.Pos.File}); (program.Replaced(name) || h.linkage.Ignore[name]) && !watched[name] && !slices.Contains(t.Assumed, call) {
				t.Assumed = append(t.Assumed, call)
			}
		}
		for _, name := range fn.Missing {
			if call := (Call{name, fn.Pos.File}); !slices.Contains(t.Missing, call) {
				t.Missing = append(t.Missing, call)
			}
		}
	}
	for _, d := range program.Definitions() {
		f := Function{Name: d.Name, File: d.Pos.File, Line: d.Pos.Line, EndLine: d.EndLine}
		switch {
		case d.Lowered != nil && slices.Contains(translated, d.Lowered):
			f.Use = Translated
		case program.Replaced(d.Name):
			f.Use = Replaced
		case h.linkage.Ignore[d.Name]:
			f.Use = Ignored
		case strings.HasSuffix(f.File, ".h"):
			continue
		}
		fn := d.Lower()
		f.Calls, f.Unread, f.Digest = fn.Calls, fn.Unread, fn.Digest()
		t.Functions = append(t.Functions, f)
	}
}
