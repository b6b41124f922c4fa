package harness_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/harness"
)

// A tree of our own, with one of each list from which a header is written.
var tinyTree = map[string]string{
	"configure.ac": "AC_INIT([PostgreSQL], [17.2], [], [], [])\n",
	"src/include/postgres.h": "#include \"pg_config.h\"\n#include \"utils/errcodes.h\"\n#define MAKE_SQLSTATE(a, b, c, d, e) (a + e)\n" +
		"#define RING(n) \\\n\t(0) /* a comment\n that goes on */\n#define KNOCK() 0\nextern int MainLWLockArray;\n",
	"src/include/pg_config.h":                         "#error a configured tree's own is not read\n",
	"src/backend/utils/errcodes.txt":                  "\n12345    E    ERRCODE_SHUT    shut\n",
	"src/backend/utils/activity/wait_event_names.txt": "\nDOOR\t\"At the door.\"\n",
	"src/include/catalog/pg_door.h":                   "\nCATALOG(pg_door,77,DoorRelationId)\n{\n\tOid\toid; /* a; b */\n\tbool\tdooropen;\n} FormData_pg_door;\nMAKE_SYSCACHE(DOOROID, i, 4);\n",
	"src/backend/door.c": `#include "postgres.h"
#include "catalog/pg_door_d.h"
#include "catalog/syscache_ids.h"
#include "utils/wait_event_types.h"
static int answer(void)
{
	return PG_VERSION_NUM == 170002 && ERRCODE_SHUT == '1' + '5' && DoorRelationId == 77 && Anum_pg_door_dooropen == Natts_pg_door &&
		DOOROID == 0 && WAIT_EVENT_DOOR > 0 && RING(2) == 4 && KNOCK() == 3 && __LINE__ == 8 && helper();
}
`,
	"src/backend/other/helper.c": "int helper(void) { return 1; }\n",
}

var tinyHarness = map[string]string{
	"door.go": `package door

import "github.com/mc/mc/model"

//mc:tree src/backend/door.c with glue.c
//mc:tree-if-present src/backend/absent.c

//mc:c ask
var Ask func() bool

func Model() { model.Process("visitor", func() { model.Assert(Ask(), "no answer") }) }
`,
	"c/prelude.h": "#define standin_RING(n) (2 * n)\n",
	"c/glue.c":    "int standin_KNOCK(void) { return 3; }\nint ask(void) { return answer(); }\n",
}

func loadTiny(t *testing.T, changes map[string]string, o harness.Options) (*harness.Linked, error) {
	tree, dir := fstest.MapFS{}, t.TempDir()
	for _, files := range []map[string]string{tinyTree, tinyHarness} {
		for name, text := range files {
			if changed, ok := changes[name]; ok {
				text = changed
			}
			if text == "" {
				continue
			}
			if tinyTree[name] != "" {
				tree[name] = &fstest.MapFile{Data: []byte(text)}
				continue
			}
			if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	return harness.Load(t.Context(), dir, tree, o)
}

func TestATreeIsReadWithoutBuildingIt(t *testing.T) {
	crlf := maps.Clone(tinyTree)
	for name, text := range crlf {
		crlf[name] = strings.ReplaceAll(text, "\n", "\r\n")
	}
	var digests []string
	for _, changes := range []map[string]string{nil, crlf} {
		linked, err := loadTiny(t, changes, harness.Options{Also: []string{"helper.c"}})
		if err != nil {
			t.Fatal(err)
		}
		if got := violated(check(t, linked.Model, "", false)); got != nil {
			t.Errorf("violated: %v", got)
		}
		if linked.Version != "17.2" || !slices.Equal(linked.Overridden, []string{"KNOCK", "RING"}) || !slices.Contains(linked.Inputs, "src/backend/utils/errcodes.txt") {
			t.Errorf("version %s, overridden %v, inputs %v", linked.Version, linked.Overridden, linked.Inputs)
		}
		digests = append(digests, string(linked.Digest))
	}
	if digests[0] != digests[1] {
		t.Error("line ends change the digest")
	}
}

func TestAReachedTrapHoldsNothing(t *testing.T) {
	linked, err := loadTiny(t, nil, harness.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := linked.Model.Check(t.Context(), checker.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if result.Verdict != checker.Unknown || len(result.Unchecked) != 1 || result.Unchecked[0].Name != "helper" ||
		result.Unchecked[0].File != "src/backend/door.c" || result.Unchecked[0].Line != 8 || !slices.Equal(linked.Missing, []string{"helper"}) {
		t.Errorf("%s, with %+v unchecked and %v missing", result.Verdict, result.Unchecked, linked.Missing)
	}
}

func TestWhatCannotBeLoadedIsNamed(t *testing.T) {
	edited := func(files map[string]string, name, old, with string) map[string]string {
		return map[string]string{name: strings.Replace(files[name], old, with, 1)}
	}
	for want, changes := range map[string]map[string]string{
		"this is no PostgreSQL source tree":              {"src/include/postgres.h": ""},
		"this is PostgreSQL 15.2, and mc reads 16 to 19": edited(tinyTree, "configure.ac", "17", "15"),
		"cannot tell which version":                      {"configure.ac": ""},
		"the tree has no file src/backend/door.c":        {"src/backend/door.c": ""},
		"src/backend/door.c:7:":                          edited(tinyTree, "src/backend/door.c", "ERRCODE_SHUT", "ERRCODE_SHUTT"),
		"src/backend/door.c:6:":                          edited(tinyTree, "src/backend/door.c", "(void)", "(void"),
		"has no glue.c":                                  {"c/glue.c": ""},
		"this is no harness":                             edited(tinyHarness, "door.go", "//mc:tree src", "// src"),
		"door.go:8: Go can give C":                       edited(tinyHarness, "door.go", "Ask func() bool", "Ask func(...int) bool"),
	} {
		if _, err := loadTiny(t, changes, harness.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// CI has no tree, but the Go of each harness can be loaded, and its list of scenarios read.
func TestEachHarnessHasScenarios(t *testing.T) {
	if !slices.Contains(harness.Protocols(), "launcher") {
		t.Fatalf("the harnesses are %v", harness.Protocols())
	}
	for _, protocol := range harness.Protocols() {
		scenarios, err := harness.Scenarios(protocol)
		if err != nil || !slices.ContainsFunc(scenarios, func(s harness.Scenario) bool { return !s.Large && s.Why != "" }) {
			t.Errorf("%s: %v, %v", protocol, scenarios, err)
		}
		if _, err := checker.Load("github.com/mc/mc/model/source/" + protocol); err != nil {
			t.Error(err)
		}
	}
}
