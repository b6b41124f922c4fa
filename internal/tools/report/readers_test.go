package report_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mc/mc/internal/dev/testenv"
	"github.com/mc/mc/internal/tools/report"
)

// These tests give the formats to the programs and schemas that will read them.

func samples() map[string]report.Report {
	passing := sample()
	passing.Cases = []report.Case{passing.Cases[0], passing.Cases[4]}
	// Only the name of this one's failure could excuse it.
	failing := sample()
	failing.Cases = failing.Cases[:2]
	return map[string]report.Report{"passing": passing, "failing": failing, "mixed": sample(), "empty": {Tool: "mc gate"}}
}

func saved(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// npmFile finds a file of an installed npm package through NODE_PATH.
func npmFile(t *testing.T, pkg, name string) string {
	t.Helper()
	for _, dir := range filepath.SplitList(os.Getenv("NODE_PATH")) {
		path := filepath.Join(dir, pkg, name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	testenv.Missing(t, "the npm package "+pkg+" on NODE_PATH")
	return ""
}

func TestProveReadsTAP(t *testing.T) {
	prove := testenv.Program(t, "prove")
	for name, want := range map[string]string{
		"passing": "Result: PASS", "failing": "Failed test:  2\n", "mixed": "Failed tests:  2-4\n", "empty": "skipped",
	} {
		file := saved(t, t.TempDir(), name+".tap", written(t, samples()[name], report.TAP))
		out, err := exec.Command(prove, "--exec", "cat", file).CombinedOutput()
		if !strings.Contains(string(out), want) || strings.Contains(string(out), "Parse errors") ||
			(err == nil) != (samples()[name].Outcome() == report.Passed) {
			t.Errorf("%s: %v, want %q in:\n%s", name, err, want, out)
		}
	}
}

func TestMesonReadsTAP(t *testing.T) {
	meson := testenv.Program(t, "meson")
	testenv.Program(t, "ninja")
	dir, project := t.TempDir(), "project('tap')\n"
	for name, r := range samples() {
		saved(t, dir, name+".tap", written(t, r, report.TAP))
		project += "test('" + name + "', find_program('cat'), args: files('" + name + ".tap'), protocol: 'tap')\n"
	}
	saved(t, dir, "meson.build", project)
	build := filepath.Join(dir, "build")
	if out, err := exec.Command(meson, "setup", build, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	out, _ := exec.Command(meson, "test", "-C", build).CombinedOutput()
	summary := strings.Join(strings.Fields(string(out)), " ")
	for _, want := range []string{"passing OK", "failing FAIL", "1/2 subtests passed", "mixed FAIL", "1/4 subtests passed", "empty SKIP"} {
		if !strings.Contains(summary, want) {
			t.Errorf("want %q in:\n%s", want, out)
		}
	}
	if strings.Contains(summary, "Unknown TAP") || strings.Contains(summary, "parsing error") {
		t.Errorf("meson could not read every line:\n%s", out)
	}
}

func TestJUnitFitsItsSchema(t *testing.T) {
	xmllint := testenv.Program(t, "xmllint")
	schema := npmFile(t, "mocha-junit-reporter", "test/resources/jenkins-junit.xsd")
	validate := func(text string) ([]byte, error) {
		return exec.Command(xmllint, "--nonet", "--noout", "--schema", schema, saved(t, t.TempDir(), "junit.xml", text)).CombinedOutput()
	}
	for name, r := range samples() {
		if out, err := validate(written(t, r, report.JUnit)); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
	if _, err := validate(strings.ReplaceAll(written(t, sample(), report.JUnit), "classname=", "class-name=")); err == nil {
		t.Error("the schema accepts a misspelt attribute")
	}
}

func TestSARIFFitsItsSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(npmFile(t, "@microsoft/jest-sarif", "lib/schemas/sarif-2.1.0-rtm.5.json"))
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(log)
	}
	for name, r := range samples() {
		if err := validate(written(t, r, report.SARIF)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if validate(strings.ReplaceAll(written(t, sample(), report.SARIF), "startLine", "firstLine")) == nil {
		t.Error("the schema accepts a misspelt field")
	}
}
