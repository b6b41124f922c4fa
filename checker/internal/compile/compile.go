package compile

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/load"
)

type compiler struct {
	source  *load.Program
	program *code.Program
	// pos is the construct being compiled, for errors.
	pos token.Pos

	funcs   map[*ssa.Function]*code.Func
	pending []*ssa.Function
	origins map[string]code.Origin
	// originals gives the origin of each file that a translation was written from.
	originals map[string]code.Origin
	ghosts    *ghostFinder

	types      typeutil.Map // to *code.Type
	signatures typeutil.Map // to map[string]int32, the keys of methods
	methods    int32
	boxed      map[*code.Type]bool

	globals   map[*ssa.Global]code.Value
	cells     int
	constants map[code.Value]int32
	zeros     code.Span
	strings   map[string]int64
}

// Compile compiles a loaded model.
func Compile(source *load.Program) (_ *code.Program, err error) {
	defer fault.Catch(&err)
	c := &compiler{
		source: source,
		program: &code.Program{
			Fset: source.SSA.Fset, Statements: len(source.Statements),
			Funcs: []*code.Func{nil}, Types: []*code.Type{nil}, Strings: []string{""},
		},
		funcs: map[*ssa.Function]*code.Func{}, origins: map[string]code.Origin{}, originals: map[string]code.Origin{},
		boxed: map[*code.Type]bool{}, globals: map[*ssa.Global]code.Value{},
		constants: map[code.Value]int32{}, strings: map[string]int64{},
	}
	for _, file := range source.Files {
		if file.Package == "" && file.Library {
			c.originals[file.Name] = code.Library
		} else if file.Package == "" {
			c.originals[file.Name] = code.Own
		} else if file.Runtime {
			c.origins[file.Package] = code.Runtime
		} else if file.Library {
			c.origins[file.Package] = code.Library
		}
	}
	c.ghosts = newGhostFinder(c.textActs())
	p := c.program
	p.Init, p.Model = c.function(source.Main.Func("init")), c.function(source.Model)
	p.RuntimeError = c.boxedType(c.runtimeErrorType())
	describes := types.NewSignatureType(nil, nil, nil, nil, types.NewTuple(types.NewParam(0, nil, "", types.Typ[types.String])), false)
	p.ErrorMethod = c.methodKey(types.NewFunc(0, nil, "Error", describes))
	p.StringMethod = c.methodKey(types.NewFunc(0, nil, "String", describes))
	for i := 0; i < len(c.pending); i++ {
		c.compileBody(c.pending[i])
	}
	if err := p.Check(); err != nil {
		return nil, fault.Bug(err)
	}
	return p, nil
}

// runtimeErrorType falls back on string in a model that imports nothing of mc's.
func (c *compiler) runtimeErrorType() types.Type {
	if pkg := c.source.SSA.ImportedPackage(load.IntrinsicPath); pkg != nil {
		return pkg.Type("RuntimeError").Type()
	}
	return types.Typ[types.String]
}

func (c *compiler) refuse(format string, args ...any) {
	panic(fault.At(c.source.Position(c.pos), format, args...))
}

// function returns fn's compiled form, whose code may be yet to come.
func (c *compiler) function(fn *ssa.Function) *code.Func {
	if f, ok := c.funcs[fn]; ok {
		return f
	}
	outermost := fn
	for outermost.Parent() != nil {
		outermost = outermost.Parent()
	}
	f := c.newFunc(functionName(fn), fn.Pos())
	f.Mirrors = c.source.Mirrors[outermost.Pos()]
	f.Origin = c.origins[packagePath(fn)]
	if origin, translated := c.originals[c.source.Position(fn.Pos()).Filename]; translated {
		f.Origin, f.Name = origin, functionName(outermost)
	}
	if fn.Syntax() == nil && fn.Name() != "init" {
		f.Origin = code.Wrapper
	}
	c.funcs[fn] = f
	c.pending = append(c.pending, fn)
	return f
}

func (c *compiler) newFunc(name string, pos token.Pos) *code.Func {
	f := &code.Func{ID: int32(len(c.program.Funcs)), Name: name, Pos: pos, Regs: code.RegInputs, Variables: map[int32]string{}}
	c.program.Funcs = append(c.program.Funcs, f)
	return f
}

func packagePath(fn *ssa.Function) string {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Pkg != nil {
		return fn.Pkg.Pkg.Path()
	}
	if object := fn.Object(); object != nil && object.Pkg() != nil {
		return object.Pkg().Path()
	}
	return ""
}

// functionName follows Go's stack traces: Model.func1, Latch.Set.
func functionName(fn *ssa.Function) string {
	if parent := fn.Parent(); parent != nil {
		number := fn.Name()[strings.LastIndexByte(fn.Name(), '$')+1:]
		if parent.Parent() == nil {
			number = "func" + number
		}
		return functionName(parent) + "." + number
	}
	name, _, _ := strings.Cut(fn.Name(), "[")
	if receiver := fn.Signature.Recv(); receiver != nil {
		t := types.Unalias(receiver.Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		if named, ok := t.(*types.Named); ok {
			return named.Obj().Name() + "." + name
		}
	}
	return name
}

func (c *compiler) global(g *ssa.Global) code.Value {
	address, ok := c.globals[g]
	if !ok {
		t := c.typeOf(g.Type()).Elem
		address = code.Value{Kind: code.Static}.Window(c.cells, t.Size, 0)
		c.globals[g] = address
		// A design that imports a built-in model has that model's names in its traces.
		own := g.Pkg == c.source.Main || load.IsBuiltinModel(g.Pkg.Pkg.Path())
		c.program.Globals = append(c.program.Globals, code.Global{Name: g.Name(), Type: t, Offset: c.cells, Own: own})
		if c.cells += t.Size; c.cells > code.MaxLeaves {
			c.pos = g.Pos()
			c.refuse("%s takes the shared state past its limit of %d cells", g.Name(), code.MaxLeaves)
		}
	}
	return address
}

func (c *compiler) constant(v code.Value) code.Span {
	index, ok := c.constants[v]
	if !ok {
		index = int32(len(c.program.Constants))
		c.constants[v] = index
		c.program.Constants = append(c.program.Constants, v)
	}
	return code.Span{Reg: ^index, Size: 1}
}

func (c *compiler) zero(size int) code.Span {
	if size > int(c.zeros.Size) {
		c.zeros = code.Span{Reg: ^int32(len(c.program.Constants)), Size: int32(2 * size)}
		c.program.Constants = append(c.program.Constants, make([]code.Value, 2*size)...)
	}
	return code.Span{Reg: c.zeros.Reg, Size: int32(size)}
}

func (c *compiler) text(s string) code.Value {
	if s == "" {
		return code.Value{}
	}
	n, ok := c.strings[s]
	if !ok {
		n = int64(len(c.program.Strings))
		c.strings[s] = n
		c.program.Strings = append(c.program.Strings, s)
	}
	return code.Value{Kind: code.String, N: n}
}
