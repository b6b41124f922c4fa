package explain

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/history"
	"github.com/mc/mc/internal/postgres/pglog"
)

// ownLines gathers all the lines that a user's model can write, for one episode.
type ownLines struct {
	vocabulary []*line
	events     []event
	// overflow is the line from which there were too many, or 0.
	overflow int
}

const mostOwnLines = 100_000

func (o *ownLines) writes(text string) bool {
	return slices.ContainsFunc(o.vocabulary, func(l *line) bool { return l.pattern.MatchString(text) })
}

func (o *ownLines) take(r *pglog.Record) {
	e := logged(&history.Entry{Record: r})
	if r.Statement != nil && !r.IsError() {
		e.text = "LOG: " + r.Statement.Text
	}
	switch {
	case !o.writes(e.text):
	case len(o.events) >= mostOwnLines:
		o.overflow = cmp.Or(o.overflow, r.Line)
	default:
		o.events = append(append(o.events, e), details(e.record, func(text string) bool { return o.writes("DETAIL: " + text) })...)
	}
}

// episodes puts a silence into each gap of at least settle, up to end.
func (o *ownLines) episodes(model string, end *history.Entry, settle time.Duration) []episode {
	if len(o.events) == 0 {
		return nil
	}
	e := episode{model: model, subject: "its lines", assumptions: []string{"the processes had come to rest in each silence of " + settle.String()}}
	for i, line := range o.events {
		next := end
		if i+1 < len(o.events) {
			next = o.events[i+1].record
		}
		e.events = append(e.events, line)
		if span := history.Gap(line.record, next); span >= settle {
			e.events = append(e.events, event{record: line.record, silence: span})
		}
	}
	if o.overflow != 0 {
		e.tooLarge = fmt.Sprintf("there are too many lines to follow from line %d on", o.overflow)
	}
	return []episode{e}
}

var (
	writerWithVerb = regexp.MustCompile(`^<pid [^<>]*> `)
	holeOrVerb     = regexp.MustCompile(holeSyntax.String() + `|%[-+# 0-9.]*[a-zA-Z]`)
)

// vocabulary returns the formats of the model's own Log calls, with all that varies left open.
func vocabulary(m *checker.Model) (lines []*line) {
	for _, file := range m.Files() {
		syntax, err := parser.ParseFile(token.NewFileSet(), file.Name, file.Text, parser.SkipObjectResolution)
		if err != nil || file.Library {
			continue
		}
		for node := range ast.Preorder(syntax) {
			if format, ok := logFormat(node); ok {
				format = holeOrVerb.ReplaceAllString(writerWithVerb.ReplaceAllString(format, ""), "<*>")
				lines = append(lines, parseLine(strings.ReplaceAll(format, "%%", "%")))
			}
		}
	}
	return lines
}

func logFormat(node ast.Node) (string, bool) {
	call, ok := node.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 {
		return "", false
	}
	function, isSelector := call.Fun.(*ast.SelectorExpr)
	format, isLiteral := call.Args[0].(*ast.BasicLit)
	if !isSelector || !isLiteral || function.Sel.Name != "Log" {
		return "", false
	}
	text, err := strconv.Unquote(format.Value)
	return text, err == nil
}
