package target

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/traces"
)

// LocateSaved finds the model of a saved trace. It also looks beside the trace, for
// a user who has changed folder.
func LocateSaved(ref, traceFile string) string {
	if slices.Contains(checker.Builtins(), ref) || filepath.IsAbs(ref) {
		return ref
	}
	beside := PathRef(filepath.Join(filepath.Dir(traceFile), ref))
	for _, place := range []string{ref, beside} {
		if holdsGoSource(place) {
			return place
		}
	}
	return ref
}

func holdsGoSource(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return err == nil
	}
	entries, _ := os.ReadDir(path)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".go" })
}

// ReplayConfig lays the user's settings over the trace's, less the parameters that
// an edited model no longer has, and less the variant if it now has none.
func ReplayConfig(model *checker.Model, saved *traces.Trace, given checker.Config) checker.Config {
	config := checker.Config{Variant: cmp.Or(given.Variant, saved.Variant), Params: map[string]string{}}
	if plain, err := model.Describe(checker.Config{}); err == nil && len(plain.Variants) == 0 {
		config.Variant = given.Variant
	}
	for _, param := range saved.Params {
		config.Params[param.Name] = param.Value
	}
	maps.Copy(config.Params, given.Params)
	if _, err := model.Describe(config); err == nil {
		return config
	}
	if plain, err := model.Describe(checker.Config{Variant: config.Variant}); err == nil {
		maps.DeleteFunc(config.Params, func(name, _ string) bool {
			return !slices.ContainsFunc(plain.Params, func(p checker.Param) bool { return p.Name == name })
		})
		maps.Copy(config.Params, given.Params)
	}
	return config
}

// LacksVariant reports whether the model has variants, but none of this name.
func LacksVariant(model *checker.Model, name string) bool {
	plain, err := model.Describe(checker.Config{})
	return err == nil && name != "" && len(plain.Variants) > 0 &&
		!slices.ContainsFunc(plain.Variants, func(v checker.Variant) bool { return v.Name == name })
}

// WithoutDefaults shortens the command that is suggested.
func (t Target) WithoutDefaults(model *checker.Model) Target {
	if description, err := model.Describe(t.Config); err == nil {
		t.Params = Changed(description.Params)
	}
	return t
}

// SameLanguage refuses to replay a run of C on the Go model of the same name, or the other
// way round. The run would part at once, which reads as if its fault were gone.
func SameLanguage(saved *traces.Trace, source Source) error {
	inC := slices.ContainsFunc(saved.Steps, func(step traces.Step) bool { return filepath.Ext(step.File) == ".c" })
	switch {
	case inC && source.Tree == "":
		return errors.New("this is a run of C: name the tree to replay it on with --source, or only show it with --as-saved")
	case !inC && source.Tree != "" && saved.Variant != "":
		return errors.New("this is a run of a model in Go, whose steps the C does not have; leave out --source")
	}
	return nil
}
