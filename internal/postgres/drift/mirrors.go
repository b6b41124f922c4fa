// Package drift finds where PostgreSQL's source has changed under the models.
//
// A model's //mc:mirrors directives name C functions. A lock holds their digests
// for each release that the model was read against, and Compare holds a source
// tree against it.
package drift

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/target"
)

// Mirror is a C function that models mirror.
type Mirror struct {
	// File is the base name of its file.
	File, Function string
	// Primitive is true if a library mirrors it, so that its callers matter.
	Primitive bool
	// Places are the directives that name it.
	Places []Place
}

// Key is the function's name in directives and in lock files.
func (m Mirror) Key() string { return m.File + ":" + m.Function }

var (
	keyPattern = regexp.MustCompile(`^([\w.+-]+\.[ch]):([A-Za-z_]\w*)$`)
	// A directive with a blank before it would silently be a comment.
	directivePattern = regexp.MustCompile(`^//(\s*)mc:mirrors\b(.*)`)
)

// Mirrors returns what the directives in files name, sorted by key. A file may be given twice.
func Mirrors(files []checker.File) ([]Mirror, error) {
	byKey := map[string]Mirror{}
	for _, f := range files {
		fset := token.NewFileSet()
		syntax, err := parser.ParseFile(fset, f.Name, f.Text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, group := range syntax.Comments {
			for _, comment := range group.List {
				if err := addMirror(byKey, f, comment, fset.PositionFor(comment.Pos(), false)); err != nil {
					return nil, err
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(byKey), func(a, b Mirror) int { return cmp.Compare(a.Key(), b.Key()) }), nil
}

func addMirror(byKey map[string]Mirror, f checker.File, comment *ast.Comment, at token.Position) error {
	directive := directivePattern.FindStringSubmatch(comment.Text)
	if directive == nil {
		return nil
	}
	key := strings.TrimSpace(directive[2])
	parts := keyPattern.FindStringSubmatch(key)
	if spaced := directive[1] != ""; spaced && parts == nil {
		return nil // prose
	} else if spaced || parts == nil {
		return &checker.Error{
			Position: checker.Position{File: f.Name, Line: at.Line, Column: at.Column},
			Message:  fmt.Sprintf("want //mc:mirrors FILE:FUNCTION, such as //mc:mirrors latch.c:SetLatch, not %q", comment.Text),
		}
	}
	m := byKey[key]
	m.File, m.Function, m.Primitive = parts[1], parts[2], m.Primitive || f.Library
	if place := (Place{File: target.PathOf(f), Line: at.Line}); !slices.Contains(m.Places, place) {
		m.Places = append(m.Places, place)
	}
	byKey[key] = m
	return nil
}
