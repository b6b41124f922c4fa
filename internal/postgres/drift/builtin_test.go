package drift

import (
	"slices"
	"testing"

	"github.com/mc/mc/checker"
)

func TestEveryBuiltInDirectiveHasADigest(t *testing.T) {
	const mend = "go run ./cmd/mc drift POSTGRESQL_18.3_DIR --accept --lock internal/postgres/drift/builtin.lock"
	lock, err := Builtin()
	must(t, err)
	i := slices.IndexFunc(lock.Releases, func(r Release) bool { return r.Name == "18.3" })
	if i < 0 {
		t.Fatalf("there are no digests for 18.3; run %s", mend)
	}
	release := lock.Releases[i]
	for _, name := range checker.Builtins() {
		m, err := checker.Load(name)
		must(t, err)
		mirrors, err := Mirrors(m.Files())
		must(t, err)
		if !slices.ContainsFunc(mirrors, func(m Mirror) bool { return !m.Primitive }) {
			t.Errorf("%s mirrors no function of its own", name)
		}
		for _, mirror := range mirrors {
			_, surveyed := release.Callers[mirror.Function]
			if release.Functions[mirror.Key()].Digest == "" || mirror.Primitive && !surveyed {
				t.Errorf("%s: %s is not recorded; run %s", mirror.Places[0], mirror.Key(), mend)
			}
		}
	}
}
