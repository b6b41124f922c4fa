package mutate

import (
	"bytes"
	"go/ast"
	"go/token"
	"strings"

	"github.com/mc/mc/checker"
)

func (g *generator) offset(pos token.Pos) int { return g.fset.PositionFor(pos, false).Offset }

func (g *generator) position(pos token.Pos) checker.Position {
	p := g.fset.PositionFor(pos, false)
	return checker.Position{File: p.Filename, Line: p.Line, Column: p.Column}
}

func (g *generator) text(n ast.Node) string { return g.between(n.Pos(), n.End()) }

func (g *generator) between(start, end token.Pos) string {
	return string(g.source.Text[g.offset(start):g.offset(end)])
}

// brief quotes the beginning of n, for a description.
func (g *generator) brief(n ast.Node) string { return abridge(g.text(n)) }

func abridge(code string) string {
	const limit = 60
	line, _, cut := strings.Cut(code, "\n")
	line = strings.TrimSpace(line)
	if runes := []rune(line); len(runes) > limit {
		line, cut = string(runes[:limit]), true
	}
	if cut {
		line += " ..."
	}
	return "`" + line + "`"
}

func (g *generator) replace(n ast.Node, text string) edit {
	return edit{g.offset(n.Pos()), g.offset(n.End()), text}
}

// removal deletes n, and its lines if it has them to itself.
func (g *generator) removal(n ast.Node) edit {
	e := g.replace(n, "")
	start := e.start - len(g.indentation(n))
	if end, ok := g.restOfLine(e.end); ok && g.source.Text[start-1] == '\n' {
		e.start, e.end = start-1, end
	}
	return e
}

// indentation returns the blanks that begin the first line of n.
func (g *generator) indentation(n ast.Node) string {
	before := g.source.Text[:g.offset(n.Pos())]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// restOfLine returns the offset of the next newline, and whether no code comes before it.
func (g *generator) restOfLine(offset int) (int, bool) {
	rest, _, _ := bytes.Cut(g.source.Text[offset:], []byte("\n"))
	code := bytes.TrimSpace(rest)
	return offset + len(rest), len(code) == 0 || bytes.HasPrefix(code, []byte("//"))
}
