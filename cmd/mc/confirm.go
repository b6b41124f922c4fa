package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/confirm"
	"github.com/mc/mc/internal/tools/report"
)

func confirmCommand() command {
	var scenarios strings.Builder
	for _, s := range confirm.Scenarios() {
		fmt.Fprintf(&scenarios, "  %-20s %s\n", s.Name, s.Doc)
	}
	return command{
		name:    "confirm",
		args:    "SCENARIO... [flags]",
		summary: "try a known fault on real PostgreSQL servers",
		about: `Makes a throwaway publisher and subscriber from your PostgreSQL build, runs each
SCENARIO and its control on them, and prints the model's steps beside theirs.
SCENARIO is "all" or one of:

` + scenarios.String() + `
Exit codes: 0 not reproduced, 1 reproduced, 2 bad usage or no usable build, 3 could not tell.`,
		examples: []string{"mc confirm lost-wakeup", "mc confirm all --bindir ~/pg/bin --format tap"},
		define: func(flags *pflag.FlagSet) action {
			var c confirmation
			flags.StringArrayVar(&c.bindirs, "bindir", nil, "the `DIR` with postgres and initdb; may be repeated (default: pg_config --bindir)")
			flags.StringVar(&c.options.User, "user", "", "run the servers as the account `NAME`; root must give one")
			flags.BoolVar(&c.options.Keep, "keep", false, "keep the temporary folder, with the clusters and their logs")
			choiceFlag(flags, &c.format, "format", "what to print", report.Text, report.JSON, report.TAP, report.JUnit)
			return c.run
		},
	}
}

type confirmation struct {
	bindirs []string
	options confirm.Options
	format  report.Format
}

var confirmOutcomes = map[confirm.Verdict]report.Outcome{
	confirm.NotReproduced: report.Passed, confirm.Reproduced: report.Failed, confirm.CouldNotTell: report.Incomplete,
}

func (c *confirmation) run(ctx context.Context, con *console, names []string) (exitCode, error) {
	scenarios, err := findScenarios(names)
	if err != nil {
		return exitBadInput, err
	}
	if len(c.bindirs) == 0 {
		c.bindirs = []string{""}
	}
	builds := make([]confirm.Build, len(c.bindirs))
	for i, bindir := range c.bindirs {
		if builds[i], err = confirm.FindBuild(ctx, bindir); err != nil {
			return exitBadInput, err
		}
	}
	if con.statusWidth > 0 {
		c.options.Progress = func(text string) { con.notef("%s ...", text) }
	}

	var results []*confirm.Result
	cases := report.Report{Tool: "mc confirm", Version: version()}
	for _, build := range builds {
		for _, scenario := range scenarios {
			began := time.Now()
			result, err := confirm.Run(ctx, scenario, build, c.options)
			if err != nil {
				return exitBadInput, err
			}
			results = append(results, result)
			cases.Cases = append(cases.Cases, report.Case{
				Name: result.Title(), Outcome: confirmOutcomes[result.Verdict], Elapsed: time.Since(began),
				Message: fmt.Sprintf("%s: %s", result.Verdict, result.Reason), Detail: result.Story(defaultWidth),
			})
			if c.format == report.Text {
				printConfirmation(con, result, len(results) > 1)
			}
		}
	}
	return exitCode(cases.Outcome().ExitCode()), c.conclude(con, results, cases)
}

func scenarioNames() []string {
	names := []string{"all"}
	for _, scenario := range confirm.Scenarios() {
		names = append(names, scenario.Name)
	}
	return names
}

func findScenarios(names []string) (scenarios []*confirm.Scenario, err error) {
	if len(names) == 0 {
		return nil, usagef("SCENARIO is missing; give one of %s", strings.Join(scenarioNames(), ", "))
	}
	for _, name := range names {
		if name == "all" {
			scenarios = append(scenarios, confirm.Scenarios()...)
			continue
		}
		scenario, err := confirm.Find(name)
		if err != nil {
			return nil, err
		}
		scenarios = append(scenarios, scenario)
	}
	return scenarios, nil
}

func paintConfirmation(con *console, verdict confirm.Verdict) string {
	styles := map[confirm.Verdict]style{confirm.NotReproduced: green, confirm.Reproduced: red, confirm.CouldNotTell: yellow}
	return con.paint(styles[verdict], string(verdict))
}

func printConfirmation(con *console, result *confirm.Result, follows bool) {
	if follows {
		con.printf("\n")
	}
	con.printf("%s\n\n%s\n", con.paint(bold, words.OneLine(result.Title())), result.Story(con.width))
	con.printf("%s: %s\n", paintConfirmation(con, result.Verdict), words.OneLine(result.Reason))
}

func (c *confirmation) conclude(con *console, results []*confirm.Result, cases report.Report) error {
	switch c.format {
	case report.Text:
		if len(results) > 1 {
			con.printf("\n")
			for _, result := range results {
				con.printf("%-45s %s\n", words.OneLine(result.Title()), paintConfirmation(con, result.Verdict))
			}
		}
		return nil
	case report.JSON:
		worst := slices.IndexFunc(cases.Cases, func(one report.Case) bool { return one.Outcome == cases.Outcome() })
		return con.printJSON(struct {
			Schema  int               `json:"schema"`
			Verdict confirm.Verdict   `json:"verdict"`
			Results []*confirm.Result `json:"results"`
		}{jsonSchema, results[worst].Verdict, results})
	}
	return report.Write(con.stdout, cases, c.format, con.reportOptions())
}
