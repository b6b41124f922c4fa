package traces_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/mc/mc/traces"
)

// lostUpdate stands for the Trace of a checker.PropertyResult.
func lostUpdate() *traces.Trace {
	return &traces.Trace{
		Model: "counter", Property: traces.Property{Name: "all-counted", Kind: "at-rest"}, Processes: []string{"a", "b"},
		Steps: []traces.Step{
			{Process: "a", File: "counter.go", Line: 9, Note: "reads the counter", Key: true},
			{Process: "b", File: "counter.go", Line: 9, Note: "adds one", Changes: []traces.Change{{Name: "n", From: "0", To: "1"}}},
			{Process: "a", File: "counter.go", Line: 10, Note: "writes it back", Key: true, Locals: []traces.Local{
				{Name: "seen", Value: "0", Stale: &traces.Stale{Step: 0, Variable: "n", Now: "1"}},
			}},
		},
	}
}

func ExampleWrite() {
	if err := traces.Write(os.Stdout, lostUpdate(), traces.Story, traces.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// all-counted is violated
	//   Model     counter
	//   Run       3 steps; * marks those that matter most
	//
	//   1* a  counter.go:9   reads the counter
	//
	//   2  b  counter.go:9   adds one
	//                          n: 0 -> 1
	//
	//   3* a  counter.go:10  writes it back
	//                          uses seen = 0, from a read in step 1, but n is now 1
}

// A saved trace is read back whole, and its key steps can be picked out.
func ExampleRead() {
	var file bytes.Buffer
	if err := traces.Write(&file, lostUpdate(), traces.Saved, traces.Options{}); err != nil {
		log.Fatal(err)
	}
	trace, err := traces.Read(&file)
	if err != nil {
		log.Fatal(err)
	}
	for i, step := range trace.Steps {
		if step.Key {
			fmt.Println(i+1, step.Process, step.Note)
		}
	}
	// Output:
	// 1 a reads the counter
	// 3 a writes it back
}

func ExampleFormatOf() {
	for _, name := range []string{"run.txt", "run.itf.json", "run.json"} {
		format, err := traces.FormatOf(name)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(name, "is", format)
	}
	// Output:
	// run.txt is mail
	// run.itf.json is itf
	// run.json is saved
}
