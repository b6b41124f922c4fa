package mctest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/mctest"
)

// printingT stands for the *testing.T that go test passes to a test.
type printingT struct{ testing.TB }

func (printingT) Helper()                           {}
func (printingT) Context() context.Context          { return context.Background() }
func (printingT) Errorf(format string, args ...any) { fmt.Printf("FAIL: "+format+"\n", args...) }

// Check names the properties that must be violated. Any other that is fails the test.
func ExampleCheck() {
	var t printingT
	options := checker.Options{Config: checker.Config{Variant: "original"}, Properties: []string{"no-lost-wakeup"}}
	result := mctest.Check(t, "launcher", options, "no-lost-wakeup")
	fmt.Println(result.Verdict, "as expected")
	// Output: violated as expected
}
