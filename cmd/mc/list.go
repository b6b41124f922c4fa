package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/harness"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/subject"
)

func listCommand() command {
	return command{
		name:    "list",
		args:    "[MODEL]... [flags]",
		summary: "show models with their variants, parameters and properties",
		about: `Describes each MODEL, or else every built-in one. Some properties exist only at
some sizes; give --variant and -D to see those.`,
		examples: []string{"mc list", "mc list launcher", "mc list ./mypatch --format json"},
		define: func(flags *pflag.FlagSet) action {
			var l list
			configFlags(flags, &l.config)
			sourceFlags(flags, &l.source)
			formatFlag(flags, &l.format)
			return l.run
		},
	}
}

type list struct {
	config checker.Config
	source target.Source
	format outputFormat
}

func (l *list) run(ctx context.Context, con *console, refs []string) (exitCode, error) {
	if len(refs) != 1 && (l.config.Variant != "" || len(l.config.Params) > 0) {
		return exitBadInput, usagef("--variant and -D need one MODEL")
	}
	if len(refs) == 0 && l.source.Tree != "" {
		refs = harness.Protocols()
	} else if len(refs) == 0 {
		refs = checker.Builtins()
	}
	var models []listed
	for _, ref := range refs {
		model, err := loadModel(ctx, con, target.Target{Ref: ref, Config: l.config, Source: l.source})
		if err != nil {
			return exitBadInput, err
		}
		description, err := model.Describe(l.config)
		if err != nil {
			return exitBadInput, err
		}
		models = append(models, listed{description, model.Summary()})
	}
	if l.format == jsonFormat {
		return exitPass, con.printJSON(newListJSON(models))
	}
	for i, model := range models {
		if i > 0 {
			con.printf("\n")
		}
		printDescription(con, model)
	}
	return exitPass, nil
}

// listed is a model with its C, if it has any.
type listed struct {
	*checker.Description
	source *subject.Summary
}

// definition is a name and its line of description.
type definition struct{ term, doc string }

var builtInDocs = map[string]string{
	"assertions": "no Assert fails and no panic escapes",
	"deadlock":   "no process is left blocked when the system comes to rest",
}

var packageClause = regexp.MustCompile(`^Package \S+ (?:is )?`)

// packageSummary drops the "Package name" that Go's comments start with.
func packageSummary(doc string) string {
	return words.Capitalize(packageClause.ReplaceAllString(doc, ""))
}

func printDescription(con *console, model listed) {
	con.printf("%s\n", con.paint(bold, words.OneLine(model.Name)))
	if model.Doc != "" {
		con.printf("  %s\n", wrap(packageSummary(model.Doc), 2, con.width))
	}
	var variants, params []definition
	properties := map[checker.Role][]definition{}
	for _, variant := range model.Variants {
		variants = append(variants, definition{variant.Name, variant.Doc})
	}
	for _, param := range model.Params {
		params = append(params, definition{target.Setting(param.Name, param.Default), param.Doc})
	}
	for _, property := range model.Properties {
		doc := cmp.Or(property.Doc, builtInDocs[property.Kind])
		if property.Kind != property.Name {
			doc = strings.TrimSpace(fmt.Sprintf("[%s] %s", property.Kind, doc))
		}
		properties[property.Role] = append(properties[property.Role], definition{property.Name, doc})
	}
	printDefinitions(con, "Variants (--variant; the first is the default)", variants)
	printDefinitions(con, "Parameters (-D), with their defaults", params)
	printDefinitions(con, "Properties (--property)", properties[checker.Claim])
	printDefinitions(con, "Properties that are checked only with --property or --all", properties[checker.OnRequest])
	printDefinitions(con, "Scaffolding: properties that check the model itself", properties[checker.Scaffolding])
	if source := model.source; source != nil {
		printDefinitions(con, "Functions of PostgreSQL "+words.OneLine(source.Version), []definition{
			{"run from the C", strings.Join(source.Functions, " ")}, {"replaced or ignored", strings.Join(source.Assumed, " ")},
		})
	}
}

func printDefinitions(con *console, title string, definitions []definition) {
	if len(definitions) == 0 {
		return
	}
	width := 0
	for _, d := range definitions {
		width = max(width, len([]rune(words.OneLine(d.term))))
	}
	con.printf("\n  %s\n", con.paint(faint, title))
	for _, d := range definitions {
		term := fmt.Sprintf("    %-*s  ", width, words.OneLine(d.term))
		con.printf("%s\n", strings.TrimRight(term+wrap(d.doc, len([]rune(term)), con.width), " "))
	}
}

// wrap breaks text that starts at column indent into lines that end by width.
func wrap(text string, indent, width int) string {
	const narrowest = 30
	wrapped := wordwrap.WrapString(words.OneLine(text), uint(max(width-indent, narrowest)))
	return strings.ReplaceAll(wrapped, "\n", "\n"+strings.Repeat(" ", indent))
}

type listJSON struct {
	Schema int         `json:"schema"`
	Models []modelJSON `json:"models"`
}

type modelJSON struct {
	Name       string           `json:"name"`
	Doc        string           `json:"doc"`
	Variants   []declaredJSON   `json:"variants"`
	Params     []declaredJSON   `json:"params"`
	Properties []declaredJSON   `json:"properties"`
	Processes  []string         `json:"processes"`
	Source     *subject.Summary `json:"source,omitempty"`
}

// declaredJSON is a variant, a parameter or a property.
type declaredJSON struct {
	Name    string          `json:"name"`
	Kind    string          `json:"kind,omitempty"`
	Role    checker.Role    `json:"role,omitempty"`
	Type    string          `json:"type,omitempty"`
	Default json.RawMessage `json:"default,omitempty"`
	Doc     string          `json:"doc"`
}

func newListJSON(models []listed) listJSON {
	object := listJSON{Schema: jsonSchema, Models: []modelJSON{}}
	for _, model := range models {
		var variants, params, properties []declaredJSON
		for _, v := range model.Variants {
			variants = append(variants, declaredJSON{Name: v.Name, Doc: v.Doc})
		}
		for _, p := range model.Params {
			params = append(params, declaredJSON{Name: p.Name, Type: p.Type, Default: target.JSONValue(p.Type, p.Default), Doc: p.Doc})
		}
		for _, p := range model.Properties {
			properties = append(properties, declaredJSON{Name: p.Name, Kind: p.Kind, Role: p.Role, Doc: p.Doc})
		}
		object.Models = append(object.Models,
			modelJSON{model.Name, model.Doc, orEmpty(variants), orEmpty(params), orEmpty(properties), orEmpty(model.Processes), model.source})
	}
	return object
}
