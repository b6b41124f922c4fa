// Package parse reads C and lowers it to package ir. It is the only package that
// sees the parser's types.
//
// The parser preprocesses each unit, resolves its names and lays out its types.
// The types of expressions are worked out again here, since each conversion has
// to be made explicit in any case. Functions are lowered when first asked for, so
// the thousands that headers define cost nothing, and neither does what they use.
//
// Nothing is read but through Sources.FS: there is no compiler to ask and no
// system header, only the two files under include.
package parse

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing/fstest"
	"time"

	"modernc.org/cc/v4"
)

var (
	//go:embed include/predefined.h
	predefined string
	//go:embed include/system.h
	systemHeader []byte
)

// Limits on one unit. The largest of PostgreSQL's use about a twentieth of each.
const (
	maxFileBytes = 2 << 20
	maxLookups   = 200_000
	maxExpansion = 50_000_000
	maxBrackets  = 5000
	maxStretch   = 64 << 10
	readingTime  = 2 * time.Minute
)

// systemFolder holds every name that is asked of it.
const systemFolder = "mc-system"

// Sources says what C to read.
type Sources struct {
	FS fs.FS
	// Include lists the folders in which #include looks, after the includer's own.
	Include []string
	// Units lists the translation units. The files of one are read in order, as one.
	Units [][]string
	// IsHarness tells the harness's own files from the C under check.
	IsHarness func(file string) bool
	// Kept, if set, spares the units that an earlier Read has parsed.
	Kept *Kept
}

// cache keeps scanned headers, which most units share.
var cache cc.SourceCache

func readUnits(ctx context.Context, sources Sources) ([]*cc.AST, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, readingTime, fmt.Errorf("the C has not been read after %v", readingTime))
	defer cancel()
	units, errs := make([]*cc.AST, len(sources.Units)), make([]error, len(sources.Units))
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	var readers sync.WaitGroup
	for i, files := range sources.Units {
		readers.Go(func() {
			turns <- struct{}{}
			defer func() { <-turns }()
			units[i], errs[i] = sources.Kept.unit(sources, files, func(from Sources) (*cc.AST, error) { return readUnit(ctx, from, files) })
		})
	}
	done := make(chan struct{})
	go func() { readers.Wait(); close(done) }()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-done:
	}
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return units, nil
}

// refusal is how the file system stops the parser, which takes any error for a
// missing file and looks elsewhere.
type refusal struct{ error }

func readUnit(ctx context.Context, sources Sources, files []string) (_ *cc.AST, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.error
		default:
			err = fmt.Errorf("%s: the C parser gave up: %.200s", files[0], fmt.Sprint(r))
		}
	}()
	abi, err := cc.NewABI("linux", "amd64")
	if err != nil {
		return nil, err
	}
	folder := &includes{ctx: ctx, FS: sources.FS}
	list := []cc.Source{{Name: "<predefined>", Value: predefined}}
	for _, name := range files {
		text, err := folder.read(name)
		if err != nil {
			return nil, err
		}
		list = append(list, cc.Source{Name: name, Value: text})
	}
	unit, err := cc.Translate(&cc.Config{
		ABI: abi, ABILayout: true, UnsignedEnums: true, IgnoreNegativeShiftAmounts: true,
		FS: folder, FSOnly: true, SourceCache: &cache, ExpansionLimit: maxExpansion,
		IncludePaths:    append([]string{nowhere, ""}, sources.Include...),
		SysIncludePaths: append(append([]string{nowhere}, sources.Include...), systemFolder),
		HasBuiltin:      func(string) bool { return false },
	}, list)
	if err != nil {
		return nil, plainError(files[0], err)
	}
	return unit, nil
}

// nowhere is searched first and holds nothing. The parser remembers the files
// that it has found, so only a failed look-up shows every #include.
const nowhere = "mc-nowhere"

// includes is what the parser sees of the sources.
type includes struct {
	fs.FS
	ctx     context.Context
	lookups int
}

func (in *includes) Open(name string) (fs.File, error) {
	if in.ctx.Err() != nil {
		panic(refusal{context.Cause(in.ctx)})
	}
	if in.lookups++; in.lookups > maxLookups {
		panic(refusal{fmt.Errorf("the #include of %s never ends: does a header include itself with no guard?", path.Base(name))})
	}
	text := systemHeader
	if !strings.HasPrefix(name, systemFolder+"/") {
		if !fs.ValidPath(name) || strings.HasPrefix(name, nowhere+"/") {
			return nil, fs.ErrNotExist
		}
		var err error
		if text, err = in.read(name); errors.Is(err, errUnfit) {
			panic(refusal{err})
		} else if err != nil {
			return nil, err
		}
	}
	return fstest.MapFS{"file": {Data: text}}.Open("file")
}

var (
	errUnfit = errors.New("cannot be read as C")
	// A #line would let a patch say that its code is somewhere else.
	lineDirective = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(line\b|[0-9]).*$`)
)

func (in *includes) read(name string) ([]byte, error) {
	text, err := fs.ReadFile(in.FS, name)
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxFileBytes:
		return nil, fmt.Errorf("%s %w: it is larger than %d MiB", name, errUnfit, maxFileBytes>>20)
	case tooDeep(text) > 0:
		return nil, fmt.Errorf("%s:%d: this %w: it is nested too deeply", name, tooDeep(text), errUnfit)
	}
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	if mayRenumber(text) {
		text = lineDirective.ReplaceAll(text, nil)
	}
	return append(text, '\n'), nil
}

// mayRenumber spares nearly every file the regular expression.
func mayRenumber(text []byte) bool {
	for _, after := range bytes.Split(text, []byte("#"))[1:] {
		if after = bytes.TrimLeft(after, " \t"); bytes.HasPrefix(after, []byte("line")) || len(after) > 0 && after[0] >= '0' && after[0] <= '9' {
			return true
		}
	}
	return false
}

// tooDeep returns the line at which brackets, or one long expression, could overflow the parser's stack, or 0.
func tooDeep(text []byte) int {
	depth, stretch := 0, 0
	for i, c := range text {
		stretch++
		switch c {
		case '(', '{', '[':
			depth++
		case ')', '}', ']':
			depth = max(depth-1, 0)
		case ';', ',', '#':
			stretch = 0
		}
		if depth > maxBrackets || stretch > maxStretch {
			return 1 + bytes.Count(text[:i], []byte("\n"))
		}
	}
	return 0
}

var (
	parserOrigin = regexp.MustCompile(` \([a-z0-9_]+\.go:\d+:[^\n]*\)$`)
	placed       = regexp.MustCompile(`^\S+:\d+:\d+: `)
)

// plainError keeps the first few of the parser's messages that have a place.
func plainError(unit string, err error) error {
	lines := strings.Split(err.Error(), "\n")
	const mostShown = 5
	var mistakes []error
	for _, line := range lines {
		if placed.MatchString(line) && len(mistakes) < mostShown {
			mistakes = append(mistakes, errors.New(parserOrigin.ReplaceAllString(line, "")))
		}
	}
	if len(mistakes) > 0 {
		return errors.Join(mistakes...)
	}
	return fmt.Errorf("%s: %s", unit, parserOrigin.ReplaceAllString(lines[0], ""))
}
