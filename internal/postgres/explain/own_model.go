package explain

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/pglog"
)

// readForOwnModel makes one episode of all the lines that a user's model can write.
func (s *searcher) readForOwnModel(input io.Reader) (*pglog.Log, []episode, error) {
	lines := vocabulary(s.models[s.own])
	if len(lines) == 0 {
		return nil, nil, fmt.Errorf("model %s has no model.Log call with a literal format, so it says nothing of logs", s.own)
	}
	writes := func(text string) bool {
		return slices.ContainsFunc(lines, func(l *line) bool { return l.pattern.MatchString(text) })
	}
	log, err := pglog.Read(input, pglog.Options{
		Prefix: s.opts.Prefix, Keep: func(r *pglog.Record) bool { return writes(logged(r).text) },
	})
	if err != nil || len(log.Records) == 0 {
		return log, nil, err
	}
	var events []event
	for i := range log.Records {
		r := &log.Records[i]
		events = append(append(events, logged(r)), details(r, func(text string) bool { return writes("DETAIL: " + text) })...)
	}
	events = withSilences(events, nil, &log.Last, s.opts.Settle)
	return log, []episode{{model: s.own, subject: "its lines", events: events}}, nil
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
