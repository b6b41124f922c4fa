package checker_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
)

var notedModels = flag.Int("noted-models", 300, "how many seeded models to check with their notes and without")

const notedPrelude = `package noted

import (
	"fmt"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

var issued int

type world struct {
	x, y  int
	slots [2]int
	list  []int
	table map[int]int
	next  *world
	any   any
}

type ticket int

func (t ticket) String() string { TICKET; return "ticket" }

func (w *world) bump() int    { w.y++; return w.y }
func (w *world) peek() int    { return w.x }
func (w *world) checked() int { model.Assert(w.x != 2, "two"); return w.x }
func pick(list []int) int     { return list[1] }
func tell(v any)              { NOTE("%v", v) }
func use(string, ...any)      {}

var _ = fmt.Sprint
`

// Expressions over the world w and the local r. The risky ones may panic, which
// inside a note's own parentheses would only spoil the note.
var (
	safeValues = []string{
		"w.x", "r + 1", "w.peek()", "w.bump()", "w.checked()", "len(w.list)", "w.table[r]", "w.x > 0 && w.bump() > 1", "r > 0 || w.y > 0",
		"fmt.Sprint(ticket(r))", "fmt.Stringer(ticket(w.x)).String()", "struct{ a, b int }{r, w.bump()}", "func() int { w.y = 2; return r }()",
		"append(w.list[:0], 2)", "copy(w.list, []int{2})", "[2]int{r, w.checked()}",
	}
	riskyValues = []string{
		"w.slots[r]", "w.slots[two]", "[2]int{}[two]", "local[two]", "local[r]", "w.list[r]", "w.x / r", "1 / zero", "1 % zero", "1 << (r - 1)", "1 << minus",
		"w.next.x", "*w.next", "w.any.(int)", "w.any == w.any", "pick(w.list)", "w.list[:r]", "local[:r+1]", `"ab"[r]`, "make([]int, r-1)",
		"[2]int(w.list)", "map[any]int{}[w.any]", "fmt.Sprint(w.slots[r])", "r > 0 && w.slots[r] > 0", "&w.next.x",
	}
	notedSteps = []string{"w.x = 1", "w.x = 2", "r = w.x", "r = 1", "r = model.Choose(3)", "w.next = w", "w.any = r", "w.any = w.list", "w.list = []int{0, 1}"}
	noteShapes = []string{
		"v := %s; NOTE(\"%%v\", v)", "v := %s; model.Atomic(func() { NOTE(\"%%v\", v) })", "tell(%s)", "v := []any{%s}; NOTE(\"%%v\", v...)",
		"var v struct{ f any }; v.f = %s; NOTE(\"%%v\", v)", "v := %s; defer NOTE(\"%%v\", v)", "var v any; if r > 0 { v = %s }; NOTE(\"%%v\", v)",
	}
)

func notedModel(seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	pick := func(options []string) string { return options[random.IntN(len(options))] }
	text := "w := &world{list: []int{0}, table: map[int]int{}}\n"
	for range 2 {
		text += "model.Process(\"p\", func() {\nr, zero, two, minus, local := 0, 0, 2, -1, [2]int{}\n_, _, _, _, _ = r, zero, two, minus, local\n"
		for range 1 + random.IntN(3) {
			switch random.IntN(6) {
			case 0:
				text += "NOTE(\"%v\", " + pick(safeValues) + ")\n"
			case 1, 2:
				text += "{ " + fmt.Sprintf(pick(noteShapes), pick(slices.Concat(safeValues, riskyValues))) + " }\n"
			default:
				text += pick(notedSteps) + "\n"
			}
		}
		text += "})\n"
	}
	return text + "properties.Always(\"untouched\", func() bool { return w.y == 0 && issued == 0 && w.list[0] != 2 })\n"
}

// A note is judged against a call of a function that ignores its arguments, which Go
// must still compute.
func TestNotesChangeNoVerdict(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for batch, ticket := range []string{"_ = t", "issued = 1", `model.Assert(t < 1, "ticket")`} {
		size := *notedModels / 3
		source := strings.Replace(notedPrelude, "TICKET", ticket, 1) + "func Model() {\nswitch model.Int(\"n\", 0, \"\") {\n"
		for n := range size {
			source += fmt.Sprintf("case %d:\nfunc() {\n%s}()\n", n, notedModel(batch*size+n))
		}
		var verdicts [2][]string
		for i, note := range []string{"model.Note", "use"} {
			m, err := loadSource(t, strings.ReplaceAll(source+"}\n}\n", "NOTE", note))
			if err != nil {
				t.Fatal(err)
			}
			for n := range size {
				config := checker.Config{Params: map[string]string{"n": strconv.Itoa(n)}}
				result, err := m.Check(t.Context(), checker.Options{Config: config, All: true, Workers: 1, Reduce: checker.ReduceNone, MaxMemory: 1 << 40})
				if err != nil {
					t.Fatalf("%s: %v\n%s", note, err, notedModel(batch*size+n))
				}
				verdicts[i] = append(verdicts[i], fmt.Sprint(result.Properties[0].Verdict, " and ", result.Properties[1].Verdict))
			}
		}
		for n, got := range verdicts[0] {
			seen[got] = true
			if got != verdicts[1][n] {
				t.Errorf("with notes %s, without them %s, where String does %s:\n%s", got, verdicts[1][n], ticket, notedModel(batch*size+n))
			}
		}
	}
	if len(seen) < 4 {
		t.Errorf("too few kinds of result for the test to mean much: %v", seen)
	}
}
