package traces_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mc/mc/traces"
)

// longRun is 300 steps of translated code, of which three are key and every third is ranked.
func longRun() *traces.Trace {
	const file = "src/backend/queue.c"
	t := &traces.Trace{
		Model: "queue", Property: traces.Property{Name: "drained", Kind: "at-rest"}, Summary: "It rests at " + file + ":2.",
		Processes: []string{"sender", "receiver"}, Sources: map[string]string{file: "put(q,\n\titem);\nwait(q);\n"},
		Points: []traces.Point{{Kind: "lost-wakeup", Text: "A wakeup is lost.", Steps: []int{100, 200}}},
		Final:  []traces.Standing{{Process: "receiver", Status: traces.Napping, File: file, Line: 3, Call: "other_wait"}},
	}
	for i := range 300 {
		step := traces.Step{
			Process: t.Processes[i/10%2], File: file, Line: 1, Function: "put_item", Inner: []string{"q.ring"},
			Call: "put", Changes: []traces.Change{{Name: "q.ring", From: fmt.Sprint(i), To: fmt.Sprint(i + 1)}},
		}
		if i%3 == 0 {
			step.Rank = 4 + i/3
		}
		t.Steps = append(t.Steps, step)
	}
	for rank, i := range []int{100, 200, 299} {
		t.Steps[i].Key, t.Steps[i].Rank, t.Steps[i].Note = true, rank+1, fmt.Sprint("key deed ", i)
	}
	t.Steps[210].Swallows, t.Steps[210].Key = new(100), true
	return t
}

func TestKeyStepsAreMarkedInEveryFormat(t *testing.T) {
	for format, wanted := range map[traces.Format][]string{
		traces.Story:   {"The steps that matter\n  101* sender", "Why       A wakeup is lost.", "[swallows the wakeup of step 101] put(q, item);  (put_item)"},
		traces.Mail:    {"\n 101* sender: key deed 100 (queue.c:1 put_item)", "It rests at queue.c:2.", "--verbose writes them all"},
		traces.SVG:     {"The steps that matter", "*101", ` key"`, "wake lost"},
		traces.Mermaid: {"The steps that matter", "101*. key deed 100", "p0--xp1: the wakeup of step 101 is lost"},
		traces.HTML:    {"The steps that matter", `href="#step-101"`, " key"},
		traces.ITF:     {`"key": true`, "src/backend/queue.c"},
	} {
		got := render(t, longRun(), format, traces.Options{})
		for _, want := range wanted {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
		if forPeople := format != traces.ITF && format != traces.HTML; forPeople && (strings.Contains(got, "q.ring") || strings.Contains(got, "other_wait")) {
			t.Errorf("%s shows the insides of a primitive", format)
		}
	}
}

func TestAMailKeepsToItsLengthUnlessVerbose(t *testing.T) {
	mail := render(t, longRun(), traces.Mail, traces.Options{})
	checkMail(t, mail)
	if lines := strings.Count(mail, "\n"); lines > 80 || lines < 75 || strings.Count(mail, "key deed") != 3 {
		t.Errorf("%d lines:\n%s", lines, mail)
	}
	if whole := render(t, longRun(), traces.Mail, traces.Options{Verbose: true}); strings.Count(whole, "q.ring: ") != 300 {
		t.Errorf("the verbose mail lacks changes:\n%s", whole)
	}
}

func TestNamesakesAreToldApartByWhatTheyRun(t *testing.T) {
	trace := &traces.Trace{Processes: []string{"launcher", "worker[0]", "worker[1]", "worker[2]"}}
	run := func(process, function string, steps int) {
		for range steps {
			stack := []traces.Frame{{File: "main.go", Function: "start"}, {File: "main.c", Function: function}, {File: "main.c", Function: "inner"}}
			trace.Steps = append(trace.Steps, traces.Step{Process: process, Stack: stack})
		}
	}
	run("launcher", "Launch", 20)
	run("worker[0]", "Lead", 100)
	run("worker[0]", "on_exit", 20)
	run("worker[1]", "Sync", 30)
	run("worker[1]", "Follow", 30)
	run("worker[2]", "attach", 5)
	var out strings.Builder
	if err := traces.Write(&out, trace, traces.Story, traces.Options{}); err != nil {
		t.Fatal(err)
	}
	if want := "Who       worker[0] runs Lead; worker[1] runs Sync, then Follow\n"; !strings.Contains(out.String(), want) {
		t.Errorf("want %q in:\n%s", want, &out)
	}
}
