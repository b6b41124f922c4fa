package scaffold

import (
	"fmt"
	"go/format"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/mc/mc"
)

const protocolsDir, logicalDir = "model/protocols/", "model/pg/logical"

// A part is a function of a built-in model that a design can replace.
type part struct {
	// source is the file that has the function and nothing else, and copy its name in a design.
	source, copy string
	// field is where the function goes, in what the model's Declare hands to a design.
	field, function string
}

var (
	attachWait   = part{logicalDir + "/attach_wait.go", "launch.go", "WaitForAttach", "WaitForReplicationWorkerAttach"}
	catchUpWait  = part{logicalDir + "/catch_up_wait.go", "catch_up.go", "WaitForCatchUp", "wait_for_relation_state_change"}
	stopParallel = part{logicalDir + "/stop_parallel.go", "detach.go", "StopParallelWorkers", "stopParallelWorkers"}
	xactWait     = part{protocolsDir + "parallel-apply/xact_wait.go", "finish.go", "WaitForXactFinish", "pa_wait_for_xact_finish"}
)

// firstParts has, for each built-in model, the part that a new design replaces with a copy.
var firstParts = map[string]part{
	"launcher": attachWait, "subscriber": attachWait, "tablesync": catchUpWait, "worker-reuse": catchUpWait,
	"origin": stopParallel, "parallel-apply": xactWait,
}

// addBuiltIn starts from a built-in model and its gate.
func (t tree) addBuiltIn(options Options, moved map[string]string) error {
	name := options.From
	gate, err := fs.ReadFile(mc.Source(), protocolsDir+name+"/mc.toml")
	if err != nil {
		return err
	}
	_, checks, _ := strings.Cut(string(gate), "version = 1\n")
	t["mc.toml"] = []byte(gateHead + strings.ReplaceAll(checks, `model = "`+name+`"`, `model = "."`))

	if options.WithPG {
		moved[protocolsDir+name] = "."
		return nil
	}
	return t.addDesign(name, firstParts[name])
}

// addDesign writes a model that imports a built-in one, and replaces one part with a copy.
func (t tree) addDesign(name string, p part) error {
	pkg, builtin := strings.ReplaceAll(name, "-", ""), fmt.Sprintf("builtin %q", path.Join(mcModule, protocolsDir, name))
	// A part is one of the common ones, or else the model's own.
	home, imported := "logical", strconv.Quote(path.Join(mcModule, logicalDir))
	parameter, field, list := "workers *logical.Workers", "workers.Parts."+p.field, "workers.go"
	if path.Dir(p.source) != logicalDir {
		home, imported = "builtin", builtin
		parameter, field, list = "parts *builtin.Parts", "parts."+p.field, "parts.go"
	}
	text, err := fs.ReadFile(mc.Source(), p.source)
	if err != nil {
		return err
	}
	_, code, _ := strings.Cut(string(text), "import (\n")
	imports, code, _ := strings.Cut(code, ")\n")
	code = namesAtHome.ReplaceAllString(code, "${1}"+home+".$2")
	if t[p.copy], err = format.Source(fmt.Appendf(nil, "package %s\n\nimport (\n%s%s\n)\n%s", pkg, imports, imported, code)); err != nil {
		return err
	}
	// Formatting drops an import that is there twice.
	t["model.go"], err = format.Source(fmt.Appendf(nil, design,
		pkg, name, imported, builtin, parameter, p.copy, path.Join(apiDir, path.Dir(p.source), list), field, p.function))
	return err
}

// namesAtHome finds what the parts use of their own packages.
var namesAtHome = regexp.MustCompile(`([^.\w])(Workers?|InvalidOid|ParallelWorker|RelState|UNKNOWN|Xact)\b`)

const design = `// Package %[1]s is a design of your own: the built-in %[2]s, with some parts replaced.
package %[1]s

import (
	%[3]s
	%[4]s
)

// Model has the variants, parameters and properties of the built-in model.
func Model() {
	builtin.Declare(func(%[5]s) {
		// %[6]s starts as a copy of this part. %[7]s lists
		// the others, and mc new --with-pg copies everything for editing.
		%[8]s = %[9]s
	})
}
`

// isReleasedNames reports whether a file only keeps a built-in model's exported names,
// which a copy has no use for.
func isReleasedNames(name string) bool {
	return strings.HasPrefix(name, protocolsDir) && strings.HasSuffix(name, "/released.go")
}
