package scaffold

import (
	"fmt"
	"go/format"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc"
)

const protocolsDir = "model/protocols/"

// designable lists the built-in models that a design can import, since they have a
// Declare function. The others are copied, without the parts that they share.
var designable = []string{"launcher", "subscriber"}

// addBuiltIn starts from a built-in model and its gate.
func (t tree) addBuiltIn(options Options, moved map[string]string) error {
	name := options.From
	gate, err := fs.ReadFile(mc.Source(), protocolsDir+name+"/mc.toml")
	if err != nil {
		return err
	}
	_, checks, _ := strings.Cut(string(gate), "version = 1\n")
	t["mc.toml"] = []byte(gateHead + strings.ReplaceAll(checks, `model = "`+name+`"`, `model = "."`))

	if options.WithPG || !slices.Contains(designable, name) {
		moved[protocolsDir+name] = "."
		return nil
	}
	t["model.go"] = fmt.Appendf(nil, design, name, mcModule, apiDir)
	t["launch.go"], err = attachWaitFor(name)
	return err
}

const design = `// Package %[1]s is a design of your own: the built-in %[1]s, with some parts replaced.
package %[1]s

import (
	"%[2]s/model/pg/logical"
	builtin "%[2]s/model/protocols/%[1]s"
)

// Model has the variants, parameters and properties of the built-in model.
func Model() {
	builtin.Declare(func(workers *logical.Workers) {
		// launch.go starts as a copy of this part. %[3]s/model/pg/logical/workers.go lists
		// the others, and mc new --with-pg copies everything for editing.
		workers.Parts.WaitForAttach = WaitForReplicationWorkerAttach
	})
}
`

var namesOfLogical = regexp.MustCompile(`\b(Workers|Worker|InvalidOid)\b([ ,)])`)

// attachWaitFor rewrites the attach wait of package logical for another package.
func attachWaitFor(pkg string) ([]byte, error) {
	text, err := fs.ReadFile(mc.Source(), "model/pg/logical/attach_wait.go")
	if err != nil {
		return nil, err
	}
	_, code, _ := strings.Cut(string(text), "import (\n")
	head := fmt.Sprintf("package %s\n\nimport (\n%q\n", pkg, mcModule+"/model/pg/logical")
	return format.Source([]byte(head + namesOfLogical.ReplaceAllString(code, "logical.$1$2")))
}

// isReleasedNames reports whether a file only keeps a built-in model's exported names,
// which a copy has no use for.
func isReleasedNames(name string) bool {
	return strings.HasPrefix(name, protocolsDir) && strings.HasSuffix(name, "/released.go")
}
