package tree

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// ErrNoRepository is the error for a folder that git does not keep.
var ErrNoRepository = errors.New("it is not in a git repository")

// Revision returns the folder dir as it is in a revision of its git repository. With
// no revision, that is where the branch left its upstream, or else HEAD.
//
// The repository is read by a library and not by the git command, which would run
// programs that the repository's own configuration names.
func Revision(dir, revision string) (*Tree, error) {
	repository, prefix, err := openRepository(dir)
	if err != nil {
		return nil, err
	}
	var commit *object.Commit
	name := revision
	if revision == "" {
		commit, name, err = forkPoint(repository)
	} else {
		commit, err = resolve(repository, revision)
	}
	if err != nil {
		return nil, err
	}
	top, err := commit.Tree()
	if err == nil && prefix != "." {
		top, err = top.Tree(prefix)
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not have the folder %s: %w", name, dir, err)
	}
	files, err := newSnapshot(repository.Storer, top)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return &Tree{Name: fmt.Sprintf("%s (%.10s)", name, commit.Hash), store: files}, nil
}

// openRepository also returns where dir is in the repository. The library's own way
// to open one refuses the settings that a sparse checkout leaves.
func openRepository(dir string) (*git.Repository, string, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, "", err
	}
	top := dir
	for {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			break
		}
		if top == filepath.Dir(top) {
			return nil, "", ErrNoRepository
		}
		top = filepath.Dir(top)
	}
	// A linked worktree has a file in place of .git, and shares most of another's folder.
	own := pointedTo(filepath.Join(top, ".git"), "gitdir:", filepath.Join(top, ".git"))
	common := pointedTo(filepath.Join(own, "commondir"), "", own)
	storage := newStorage(dotgit.NewRepositoryFilesystem(osfs.New(own), osfs.New(common)))
	prefix, err := filepath.Rel(top, dir)
	return &git.Repository{Storer: storage}, filepath.ToSlash(prefix), err
}

// pointedTo returns the path that a small file gives after label, or otherwise.
func pointedTo(file, label, otherwise string) string {
	const longest = 4096
	if found, err := os.Stat(file); err != nil || !found.Mode().IsRegular() || found.Size() > longest {
		return otherwise
	}
	text, _ := os.ReadFile(file) // an unreadable repository is told of at its first use
	target := strings.TrimSpace(strings.TrimPrefix(string(text), label))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}

// revisionSyntax is the part of git's syntax that the library reads as git does.
var (
	revisionSyntax = regexp.MustCompile(`^([^~^:{}\s]+|@\{(?:u|upstream)\})((?:~\d*|\^[12]?)*)$`)
	abbreviation   = regexp.MustCompile(`^[0-9a-f]{4,40}$`)
)

func resolve(repository *git.Repository, revision string) (*object.Commit, error) {
	parts := revisionSyntax.FindStringSubmatch(revision)
	if parts == nil || strings.Contains(revision, "..") {
		return nil, fmt.Errorf("cannot read the revision %q: give a branch, a tag or a commit, with ~N or ^ after it if need be", revision)
	}
	start, err := startOf(repository, parts[1])
	if err != nil {
		return nil, err
	}
	hash, err := repository.ResolveRevision(plumbing.Revision(start + parts[2]))
	if err != nil {
		return nil, fmt.Errorf("the repository has no revision %s (a shallow clone may lack it)", revision)
	}
	return repository.CommitObject(*hash)
}

// startOf spells a name out. The library would take the branch "17" for a commit's first digits.
func startOf(repository *git.Repository, name string) (string, error) {
	switch {
	case name == "@":
		return "HEAD", nil
	case strings.HasPrefix(name, "@{"):
		upstream, err := upstreamOf(repository)
		if err == nil && upstream == "" {
			err = errors.New("the branch has no upstream")
		}
		return upstream.String(), err
	}
	for _, rule := range plumbing.RefRevParseRules {
		if found, err := repository.Reference(plumbing.ReferenceName(fmt.Sprintf(rule, name)), true); err == nil && !found.Hash().IsZero() {
			return found.Hash().String(), nil
		}
	}
	if !abbreviation.MatchString(name) {
		return "", fmt.Errorf("the repository has no revision %s", name)
	}
	return name, nil
}

// upstreamOf returns "" if HEAD is on no branch, or on one that has no upstream.
func upstreamOf(repository *git.Repository) (plumbing.ReferenceName, error) {
	head, err := repository.Head()
	if err != nil {
		return "", fmt.Errorf("the repository has no HEAD: %w", err)
	}
	config, err := repository.Config()
	if err != nil {
		return "", fmt.Errorf("cannot read the repository's configuration: %w", err)
	}
	branch := config.Branches[head.Name().Short()]
	if !head.Name().IsBranch() || branch == nil || branch.Merge == "" {
		return "", nil
	}
	if remote := config.Remotes[branch.Remote]; remote != nil {
		for _, spec := range remote.Fetch {
			if spec.Match(branch.Merge) {
				return spec.Dst(branch.Merge), nil
			}
		}
	}
	if branch.Remote == "." {
		return branch.Merge, nil
	}
	return plumbing.NewRemoteReferenceName(cmp.Or(branch.Remote, "origin"), branch.Merge.Short()), nil
}

// forkPoint does not fall back on HEAD when an upstream is set but cannot be read,
// since the branch's own commits would then go unreviewed.
func forkPoint(repository *git.Repository) (*object.Commit, string, error) {
	upstream, err := upstreamOf(repository)
	if err != nil {
		return nil, "", err
	}
	head, err := resolve(repository, "HEAD")
	if err != nil || upstream == "" {
		return head, "HEAD", err
	}
	theirs, err := resolve(repository, upstream.String())
	if err != nil {
		return nil, "", fmt.Errorf("the branch's upstream, %s, is gone", upstream.Short())
	}
	common, err := head.MergeBase(theirs)
	if err != nil || len(common) == 0 {
		return nil, "", fmt.Errorf("cannot find where the branch left %s (a shallow clone may lack it)", upstream.Short())
	}
	return common[0], "where the branch left " + upstream.Short(), nil
}
