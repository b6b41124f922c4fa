package cover

import (
	"slices"

	"github.com/mc/mc/checker"
)

// Relevant drops the statements of the libraries that are built into
// mc, and the functions of other libraries that no run enters. A model uses little
// of model/pg, and go tool cover refuses a whole profile for one file that it
// cannot find.
func Relevant(files []checker.File, statements []checker.Statement) []checker.Statement {
	libraries := map[string]checker.File{}
	for _, f := range files {
		if f.Library {
			libraries[f.Name] = f
		}
	}
	entered := map[function]bool{}
	for _, s := range statements {
		if s.Ran {
			entered[functionOf(s)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(statements), func(s checker.Statement) bool {
		library, ok := libraries[s.Start.File]
		return ok && (library.Path == "" || !entered[functionOf(s)])
	})
}

type function struct{ file, name string }

func functionOf(s checker.Statement) function { return function{s.Start.File, s.Function} }
