// Package subject loads what a command is to check: a model in Go, or a harness with
// the C of a source tree. Every command that takes --source loads through it.
package subject

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/postgres/harness"
	"github.com/mc/mc/internal/postgres/headers"
	"github.com/mc/mc/internal/postgres/tree"
	"github.com/mc/mc/internal/target"
)

// Subject is a model, with where its C came from if it has any.
type Subject struct {
	*checker.Model
	// Linked and Tree are nil for a model in Go.
	Linked *harness.Linked
	Tree   *tree.Tree
	// Read lists every name that was looked up in the tree, found or not.
	Read []string

	ref    string
	source target.Source
}

// Load loads the target's model. Of its Config it only refuses a variant with a tree.
func Load(ctx context.Context, t target.Target) (*Subject, error) {
	switch {
	case t.Source.Tree == "" && len(t.Source.Args()) > 0:
		return nil, fmt.Errorf("%s needs --source", t.Source.Args()[0])
	case t.Source.Tree == "":
		model, err := target.Load(t.Ref)
		if err != nil {
			return nil, err
		}
		return &Subject{Model: model, ref: t.Ref}, nil
	case t.Variant != "":
		return nil, errors.New("a variant does not go with a source tree, since the tree is the variant; --patch changes it")
	}
	files, err := OpenTree(t.Source)
	if err != nil {
		return nil, err
	}
	return Link(ctx, t.Ref, t.Source, files)
}

// OpenTree returns the source's tree with its patches applied.
func OpenTree(source target.Source) (*tree.Tree, error) {
	files, err := tree.Open(source.Tree)
	if err != nil {
		return nil, err
	}
	return Patch(files, source.Patches)
}

// Patch applies the patches in the named files. "-" is standard input.
func Patch(files *tree.Tree, patches []string) (*tree.Tree, error) {
	for _, name := range patches {
		text, err := readPatch(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read the patch %s: %w", name, errors.Unwrap(err))
		}
		if files, err = files.Patched(name, text); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func readPatch(name string) ([]byte, error) {
	const enoughToRefuse = 64 << 20
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
	}
	return io.ReadAll(io.LimitReader(file, enoughToRefuse))
}

// Link joins a harness with files, which stand in for the source's own tree.
func Link(ctx context.Context, ref string, source target.Source, files *tree.Tree) (*Subject, error) {
	return link(ctx, ref, source, files, harness.Options{})
}

// Linker is Link for one tree after another. It parses again only the C that differs, and is not for concurrent use.
func Linker(ref string, source target.Source) func(context.Context, *tree.Tree) (*Subject, error) {
	options := harness.Options{Kept: new(harness.Kept)}
	return func(ctx context.Context, files *tree.Tree) (*Subject, error) {
		return link(ctx, ref, source, files, options)
	}
}

func link(ctx context.Context, ref string, source target.Source, files *tree.Tree, options harness.Options) (*Subject, error) {
	watched := files.Watch()
	options.Ignore, options.Also = source.Ignore, source.Also
	linked, err := harness.Load(ctx, ref, watched, options)
	if errors.Is(err, headers.ErrNoTree) {
		return nil, fmt.Errorf("%s: %w", files.Name, err)
	} else if err != nil {
		return nil, err
	}
	return &Subject{Model: linked.Model, Linked: linked, Tree: files, Read: watched.Names(), ref: ref, source: source}, nil
}

// With links the harness again, with other text in one file: of the tree, or of the user's own C.
func (s *Subject) With(ctx context.Context, name string, text []byte) (*Subject, error) {
	if s.Tree.Has(name) {
		return Link(ctx, s.ref, s.source, s.Tree.With(name, text))
	}
	return link(ctx, s.ref, s.source, s.Tree, harness.Options{Edits: map[string][]byte{name: text}})
}

// Paths says where on disk the files are that traces name. Those built into mc are left out.
func (s *Subject) Paths() map[string]string {
	paths := map[string]string{}
	for _, file := range s.Files() {
		if file.Path != "" {
			paths[file.Name] = target.Nearby(file.Path)
		}
	}
	if s.Linked != nil {
		for _, f := range s.Linked.Functions {
			if s.Tree.Has(f.File) {
				paths[f.File] = target.Nearby(filepath.Join(s.source.Tree, filepath.FromSlash(f.File)))
			}
		}
	}
	return paths
}

// Summary is the source object of the JSON: how much of the C a verdict speaks of.
type Summary struct {
	Version string `json:"version"`
	// Functions are run from the C, and Assumed are replaced or ignored.
	Functions []string `json:"functions"`
	Assumed   []string `json:"assumed"`
}

// Summary returns nil for a model in Go.
func (s *Subject) Summary() *Summary {
	if s == nil || s.Linked == nil {
		return nil
	}
	summary := &Summary{Version: s.Linked.Version, Functions: []string{}, Assumed: append([]string{}, s.Linked.Assumed...)}
	for _, f := range s.Linked.Functions {
		if f.Use == harness.Translated {
			summary.Functions = append(summary.Functions, f.Name)
		}
	}
	slices.Sort(summary.Functions)
	summary.Functions = slices.Compact(summary.Functions)
	return summary
}
