package checker_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mc/mc/checker"
)

// The launcher before its fix loses a wakeup, and the result has the run that shows it.
func ExampleModel_Check() {
	model, err := checker.Load("launcher") // or a .go file, or a folder
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Check(context.Background(), checker.Options{
		Config:     checker.Config{Variant: "original", Params: map[string]string{"subs": "2"}},
		Properties: []string{"no-lost-wakeup"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, property := range result.Properties {
		if property.Trace != nil {
			fmt.Println(property.Name, "is", property.Verdict)
		}
	}
	// Output: no-lost-wakeup is violated
}

// A limit is no error, and never a pass.
func ExampleModel_Check_limit() {
	model, err := checker.Load("launcher")
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Check(context.Background(), checker.Options{MaxStates: 10})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict, result.Complete)
	// Output: unknown false
}

// A run that breaks one design is tried on another.
func ExampleModel_Replay() {
	ctx := context.Background()
	model, err := checker.Load("launcher")
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Check(ctx, checker.Options{Config: checker.Config{Variant: "original"}, Properties: []string{"no-lost-wakeup"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, variant := range []string{"original", "restore-latch"} {
		replay, err := model.Replay(ctx, result.Properties[0].Trace, checker.Config{Variant: variant})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(variant, "violated:", replay.Violated)
	}
	// Output:
	// original violated: true
	// restore-latch violated: false
}
