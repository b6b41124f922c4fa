package traces_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mc/mc/traces"
)

type itfFile struct {
	Meta   struct{ VarTypes map[string]string } `json:"#meta"`
	Vars   []string
	States []map[string]json.RawMessage
	Loop   *int
}

// readITF also checks the rules that hold for every ITF file.
func readITF(t testing.TB, trace *traces.Trace) itfFile {
	t.Helper()
	var file itfFile
	if err := json.Unmarshal([]byte(render(t, trace, traces.ITF, traces.Options{})), &file); err != nil {
		t.Fatal(err)
	}
	if file.Vars == nil || len(file.States) != len(trace.Steps)+1 {
		t.Fatalf("vars %q and %d states for %d steps", file.Vars, len(file.States), len(trace.Steps))
	}
	for i, state := range file.States {
		if len(state) != len(file.Vars)+1 {
			t.Fatalf("state %d has %d fields for %d variables", i, len(state), len(file.Vars))
		}
		for _, name := range file.Vars {
			if state[name] == nil || strings.HasPrefix(name, "#") {
				t.Fatalf("state %d: %q is missing or reserved", i, name)
			}
		}
	}
	return file
}

func (f itfFile) values(state int) map[string]string {
	values := map[string]string{}
	for _, name := range f.Vars {
		values[name] = f.Meta.VarTypes[name] + " " + strings.Join(strings.Fields(string(f.States[state][name])), "")
	}
	return values
}

func TestITFValues(t *testing.T) {
	trace := wakeup()
	trace.Steps[5].Changes[0].To = "" // beats ceases to exist
	file := readITF(t, trace)
	want := map[string]string{
		"wanted": `Int {"#bigint":"2"}`, "latch.isSet": "Bool false", "slot.state": `Str "attached"`,
		"slot.name": `Str "sub0"`, "beats": `Str ""`, "seen[0]": `Str "7"`,
	}
	if diff := cmp.Diff(want, file.values(len(trace.Steps))); diff != "" || file.Loop != nil {
		t.Errorf("loop %v, last state (-want +got):\n%s", file.Loop, diff)
	}
}

func TestITFLastStateRepeatsTheLoopState(t *testing.T) {
	file := readITF(t, lasso())
	if file.Loop == nil || *file.Loop != 9 || !cmp.Equal(file.values(*file.Loop), file.values(len(file.States)-1)) {
		t.Errorf("loop %v in %v", file.Loop, file.States)
	}
}

func TestITFKeepsRenamedVariablesApart(t *testing.T) {
	file := readITF(t, &traces.Trace{Variables: []traces.Variable{{Name: "#meta"}, {Name: "_#meta"}}})
	if want := []string{"__#meta", "_#meta"}; !cmp.Equal(want, file.Vars) {
		t.Errorf("got %q, want %q", file.Vars, want)
	}
}
