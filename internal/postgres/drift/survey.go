package drift

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/internal/postgres/csource"
)

// Every protocol stands on these, whether or not its model uses a library for them.
var latchPrimitives = []string{"ResetLatch", "SetLatch", "WaitLatch"}

// Survey is what a tree has of the functions that matter to some models.
type Survey struct {
	tree    *Tree
	mirrors []Mirror
	lock    Lock
	// byName and all hold every function that was read.
	all    []definition
	byName map[string][]definition
	// watched holds the functions of the logical-replication files.
	watched    []definition
	primitives []string
}

// NewSurvey reads the files that mirrors and lock name, and searches the rest of
// the tree only for the functions that are not there.
func NewSurvey(tree *Tree, mirrors []Mirror, lock Lock) (*Survey, error) {
	if len(mirrors) == 0 {
		return nil, errors.New("no function of the model has a //mc:mirrors directive, so there is nothing to compare")
	}
	s := &Survey{tree: tree, mirrors: mirrors, lock: lock, primitives: slices.Clone(latchPrimitives)}
	bases := map[string]bool{}
	for _, m := range mirrors {
		bases[m.File] = true
		for _, r := range lock.Releases {
			bases[path.Base(r.Functions[m.Key()].Path)] = true
		}
		if m.Primitive {
			s.primitives = append(s.primitives, m.Function)
		}
	}
	slices.Sort(s.primitives)
	s.primitives = slices.Compact(s.primitives)

	named := func(name string) bool { return bases[path.Base(name)] }
	if !slices.ContainsFunc(tree.paths, named) {
		return nil, fmt.Errorf("%s has none of the mirrored files, such as %s; give the top of a PostgreSQL source tree", tree.dir, mirrors[0].File)
	}
	var err error
	if s.watched, err = tree.definitions(csource.IsLogicalReplication); err != nil {
		return nil, err
	}
	if err := s.index(tree.definitions(named)); err != nil {
		return nil, err
	}
	var strays []string
	for _, m := range mirrors {
		if !slices.ContainsFunc(s.byName[m.Function], m.isIn) {
			strays = append(strays, m.Function)
		}
	}
	if strays != nil {
		if err := s.index(tree.search(strays)); err != nil {
			return nil, err
		}
	}
	return s, s.checkTop()
}

func (m Mirror) isIn(d definition) bool { return path.Base(d.path) == m.File }

func (m Mirror) isRecordedIn(r Release) bool { return r.Functions[m.Key()] != Record{} }

func (s *Survey) index(definitions []definition, err error) error {
	s.all, s.byName = definitions, map[string][]definition{}
	for _, d := range definitions {
		s.byName[d.Name] = append(s.byName[d.Name], d)
	}
	return err
}

// checkTop refuses a folder above or below the top of the tree. In it every
// function would seem to have moved, and no new caller would be seen.
func (s *Survey) checkTop() error {
	var example error
	for _, m := range s.mirrors {
		record, known := s.lock.lastSeen(m)
		d, found := s.locate(m, record)
		switch {
		case !known || !found:
		case strings.HasSuffix(record.Path, "/"+d.path) || strings.HasSuffix(d.path, "/"+record.Path):
			example = fmt.Errorf("%s is not the top of the source tree: it has %s where %s is expected", s.tree.dir, d.path, record.Path)
		default:
			return nil
		}
	}
	return example
}

// locate finds the function that m means, given where and what it was.
func (s *Survey) locate(m Mirror, was Record) (definition, bool) {
	for _, fits := range []func(definition) bool{
		func(d definition) bool { return d.path == was.Path },
		func(d definition) bool { return m.isIn(d) && d.Digest() == was.Digest },
		func(d definition) bool { return m.isIn(d) && csource.IsLogicalReplication(d.path) },
		m.isIn,
		func(d definition) bool { return d.Digest() == was.Digest },
		func(definition) bool { return true },
	} {
		if i := slices.IndexFunc(s.byName[m.Function], fits); i >= 0 {
			return s.byName[m.Function][i], true
		}
	}
	return definition{}, false
}

// misnamed says why m is likely a slip: no release records the function, and the
// tree does not have it in that file. It returns "" for any other.
func (s *Survey) misnamed(m Mirror) string {
	d, found := s.locate(m, Record{})
	if slices.ContainsFunc(s.lock.Releases, m.isRecordedIn) || found && m.isIn(d) {
		return ""
	}
	if found {
		return fmt.Sprintf("%s is in %s, not in %s", m.Function, d.path, m.File)
	}
	var names []string
	for _, d := range s.all {
		if m.isIn(d) {
			names = append(names, d.Name)
		}
	}
	problem := fmt.Sprintf("the tree has no function %s", m.Function)
	if nearest := words.Nearest(m.Function, names); nearest != "" {
		problem += fmt.Sprintf(" (did you mean %s?)", nearest)
	}
	return problem
}

// Release records the tree as reviewed. It refuses directives that name nothing.
func (s *Survey) Release() (Release, error) {
	r := Release{Name: s.tree.Release, Functions: map[string]Record{}, Callers: map[string][]string{}}
	var slips []error
	for _, m := range s.mirrors {
		if problem := s.misnamed(m); problem != "" {
			slips = append(slips, fmt.Errorf("%s: %s", m.Places[0], problem))
		}
		was, _ := s.lock.lastSeen(m)
		r.Functions[m.Key()] = Record{Absent: true}
		if d, found := s.locate(m, was); found {
			r.Functions[m.Key()] = Record{Path: d.path, Digest: d.Digest()}
		}
	}
	for _, primitive := range s.primitives {
		callers := []string{}
		for _, d := range s.watched {
			if d.Calls(primitive) > 0 {
				callers = append(callers, d.key())
			}
		}
		slices.Sort(callers)
		r.Callers[primitive] = callers
	}
	return r, errors.Join(slips...)
}
