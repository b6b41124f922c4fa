package review

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/harness"
	"github.com/mc/mc/internal/postgres/tree"
	"github.com/mc/mc/internal/target"
	"github.com/mc/mc/internal/tools/subject"
)

// Options says what to review, and how.
type Options struct {
	target.Source
	// Base is a folder or a git revision. It defaults to the tree without its patches
	// if there are any, and otherwise as tree.Revision says.
	Base string
	// Only holds protocols, or folders with a harness. Empty means every built-in one.
	Only []string
	// Large adds the scenarios that take long.
	Large bool
	// FailFast leaves out the scenarios that have not ended when one finds a regression.
	FailFast bool
	// CacheDir keeps results for later reviews. Empty means that none is kept.
	CacheDir string

	// Search is used for its threads, reduction and limits. Timeout is for each search.
	Search  checker.Options
	Timeout time.Duration
	// Progress, if set, is told what is going on, from any goroutine.
	Progress func(text string)
}

// side is one of the two trees.
type side int

const (
	base side = iota
	head
)

var sides = []side{base, head}

// protocol is a harness, linked with each side. Both are one if it reads the same from them.
type protocol struct {
	name string
	on   [2]*subject.Subject
	// content stands for all that was read from each side, and for the harness.
	content [2][]byte
	// needed is true if it can run some Line, and rewritten if more than the names of
	// locals differ in the text that it reads.
	needed, rewritten bool
}

func (p *protocol) differs() bool {
	return !bytes.Equal(p.on[base].Linked.Digest, p.on[head].Linked.Digest)
}

// onlyRenamesLocals asks both the comparison of the texts and the translator.
func (p *protocol) onlyRenamesLocals() bool {
	return !p.needed && !p.rewritten && slices.EqualFunc(p.on[base].Linked.Functions, p.on[head].Linked.Functions, func(a, b harness.Function) bool {
		return a.Name == b.Name && a.File == b.File && a.Use == b.Use && (a.Use == harness.Unreached || bytes.Equal(a.Digest, b.Digest))
	})
}

// Review is a plan with the programs that it searches.
type Review struct {
	Plan
	options   Options
	trees     [2]*tree.Tree
	protocols []*protocol
	cache     *cache
}

// Prepare reads both trees, and refuses all that is wrong with them before any search starts.
func Prepare(ctx context.Context, o Options) (*Review, error) {
	o.Search.Workers = cmp.Or(o.Search.Workers, runtime.GOMAXPROCS(0))
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	r := &Review{options: o, cache: openCache(o.CacheDir)}
	names, err := protocolNames(o.Only)
	if err != nil {
		return nil, err
	}
	if err := r.openTrees(); err != nil {
		return nil, err
	}
	if err := r.link(ctx, names); err != nil {
		return nil, err
	}
	if err := r.findChangedFiles(ctx); err != nil {
		return nil, err
	}
	if err := r.refuseReadsFromDisk(); err != nil {
		return nil, err
	}
	if err := r.account(); err != nil {
		return nil, err
	}
	for _, p := range r.protocols {
		if err := r.addScenarios(p); err != nil {
			return nil, err
		}
	}
	r.findPaths()
	r.Digest = r.digest()
	return r, nil
}

func protocolNames(only []string) (names []string, _ error) {
	if len(only) == 0 {
		return harness.Protocols(), nil
	}
	for _, name := range only {
		if _, err := os.Stat(name); err != nil && !slices.Contains(harness.Protocols(), name) {
			return nil, fmt.Errorf("--only: %s, or give the folder of a harness", words.Unknown("protocol", name, harness.Protocols()))
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

func (r *Review) openTrees() error {
	o := r.options
	plain, err := tree.Open(o.Tree)
	if err != nil {
		return err
	}
	if r.trees[head], err = subject.Patch(plain, o.Patches); err != nil {
		return err
	}
	switch found, notOnDisk := os.Stat(o.Base); {
	case o.Base == "" && len(o.Patches) > 0:
		r.trees[base] = plain
	case notOnDisk == nil && found.IsDir():
		r.trees[base], err = tree.Open(o.Base)
	default:
		r.trees[base], err = tree.Revision(o.Tree, o.Base)
	}
	switch {
	case errors.Is(err, tree.ErrNoRepository) && o.Base != "":
		return fmt.Errorf("--base %s is no folder, and %s is in no git repository", o.Base, o.Tree)
	case err != nil:
		return fmt.Errorf("cannot find the base of %s: %w\nName a revision or a folder with --base, or a patch with --patch", o.Tree, err)
	}
	r.Tree, r.Base = o.Tree, r.trees[base].Name
	if len(o.Patches) > 0 {
		r.Tree += " with " + strings.Join(o.Patches, ", ")
	}
	return nil
}

func (r *Review) link(ctx context.Context, names []string) error {
	const mostAtOnce = 4 // a parsed file takes hundreds of megabytes
	var group errgroup.Group
	group.SetLimit(min(r.options.Search.Workers, mostAtOnce))
	failures := make([]error, len(names))
	for i, name := range names {
		p := &protocol{name: name}
		r.protocols = append(r.protocols, p)
		group.Go(func() error {
			failures[i] = r.linkBoth(ctx, p)
			return nil
		})
	}
	_ = group.Wait()
	// Protocols share files, so the first failure most likely explains the others.
	return cmp.Or(failures...)
}

func (r *Review) linkBoth(ctx context.Context, p *protocol) (err error) {
	r.options.Progress("reading the C of " + p.name)
	link := subject.Linker(p.name, r.options.Source)
	if p.on[head], err = link(ctx, r.trees[head]); err != nil {
		return err
	}
	p.on[base] = p.on[head]
	if read := p.on[head].Read; r.trees[base].Digest(read) != r.trees[head].Digest(read) {
		if p.on[base], err = link(ctx, r.trees[base]); err != nil {
			return fmt.Errorf("in the base, %s: %w", r.Base, err)
		}
	}
	for _, s := range sides {
		sum := sha256.New()
		_, _ = fmt.Fprintf(sum, "%x %x\n", r.trees[s].Digest(p.on[s].Read), p.on[s].Linked.Digest)
		for _, file := range p.on[s].Files() {
			sum.Write(file.Text)
		}
		p.content[s] = sum.Sum(nil)
	}
	return nil
}

// codeEndings are those of the files whose changes are accounted for, beside any that a harness reads.
var codeEndings = []string{".c", ".h", ".y", ".l", ".cpp", ".dat"}

func isC(name string) bool { return path.Ext(name) == ".c" || path.Ext(name) == ".h" }

func (r *Review) findChangedFiles(ctx context.Context) (err error) {
	r.options.Progress("comparing the trees")
	r.Files, err = tree.Changed(ctx, r.trees[base], r.trees[head], func(name string) bool { return slices.Contains(codeEndings, path.Ext(name)) })
	if err != nil {
		return err
	}
	for _, name := range r.inputs() {
		differs, err := tree.Differs(r.trees[base], r.trees[head], name)
		if err != nil {
			return err
		}
		if differs {
			r.Files = append(r.Files, name)
		}
	}
	r.Files = slices.Compact(slices.Sorted(slices.Values(r.Files)))
	return nil
}

// refuseReadsFromDisk finds a changed file that a harness reads by a path of its own, and
// so reads alike for both sides.
func (r *Review) refuseReadsFromDisk() error {
	for _, p := range r.protocols {
		for _, file := range p.on[head].Files() {
			own, err := os.Stat(file.Path)
			if err != nil {
				continue
			}
			for _, name := range r.Files {
				if changed, err := os.Stat(filepath.Join(r.options.Tree, name)); err == nil && os.SameFile(own, changed) {
					return fmt.Errorf("%s has changed, but %s reads it from disk for the base too; to review a file, name it with //mc:tree", name, p.name)
				}
			}
		}
	}
	return nil
}

// inputs lists the files that any harness has read from either tree.
func (r *Review) inputs() (names []string) {
	for _, p := range r.protocols {
		names = slices.Concat(names, p.on[base].Linked.Inputs, p.on[head].Linked.Inputs)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// addScenarios searches a protocol whose program is unchanged only if some Line needs it.
func (r *Review) addScenarios(p *protocol) error {
	entry := Protocol{Name: p.name, Differs: p.differs() && !p.onlyRenamesLocals()}
	defer func() { r.Protocols = append(r.Protocols, entry) }()
	if !p.needed && !entry.Differs {
		return nil
	}
	scenarios, err := harness.Scenarios(p.name)
	if err != nil {
		return err
	}
	for _, s := range scenarios {
		if s.Large && !r.options.Large {
			entry.LeftOut++
			continue
		}
		on := target.Target{Ref: p.name, Config: checker.Config{Params: s.Params}, Source: r.options.Source}
		described, err := p.on[head].Describe(on.Config)
		if err != nil {
			return fmt.Errorf("in the scenario %s: %w", on, err)
		}
		entry.Scenarios++
		r.Scenarios = append(r.Scenarios, Scenario{
			Protocol: p.name, Params: target.ParamsOf(described.Params), Settings: s.Params, Why: s.Why, Command: on.Command(nil),
		})
	}
	if entry.Scenarios == 0 {
		return fmt.Errorf("%s has no scenario to search (%d are left for --large)", p.name, entry.LeftOut)
	}
	return nil
}

func (r *Review) findPaths() {
	r.Paths = map[string]string{}
	for _, p := range r.protocols {
		maps.Copy(r.Paths, p.on[head].Paths())
	}
	for _, name := range r.Files {
		r.Paths[name] = target.Nearby(filepath.Join(r.options.Tree, filepath.FromSlash(name)))
	}
}

// digest leaves out where the trees are, which may differ between machines.
func (r *Review) digest() string {
	sum := sha256.New()
	for _, p := range r.protocols {
		_, _ = fmt.Fprintf(sum, "%x\n", p.content)
	}
	for _, s := range r.Scenarios {
		_, _ = fmt.Fprintf(sum, "%q %q\n", filepath.Base(s.Protocol), s.Settings)
	}
	for _, line := range r.Lines {
		_, _ = fmt.Fprintln(sum, line.Place)
	}
	_, _ = fmt.Fprintf(sum, "%x %x", r.trees[base].Digest(r.Files), r.trees[head].Digest(r.Files))
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}
