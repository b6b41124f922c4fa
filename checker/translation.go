package checker

import "github.com/mc/mc/checker/internal/load"

// Translation is Go that a tool has written from source in another language.
type Translation struct {
	// Name, if set, is what the model is called.
	Name string
	// Files holds the written Go. The first file is of the package with func Model,
	// and its line directives place its code in the originals. There, an assignment
	// "_ = N" marks a statement of the original that ends on line N.
	Files []File
	// Originals holds the files that the directives name. They have no Package.
	Originals []File
}

// Link returns the model that is a translation together with m, which it imports.
func (m *Model) Link(t Translation) (*Model, error) {
	convert := func(files []File) (loaded []load.File) {
		for _, f := range files {
			loaded = append(loaded, load.File{Name: f.Name, Path: f.Path, Package: f.Package, Library: f.Library, Text: f.Text})
		}
		return loaded
	}
	ref, name := m.ref, m.build.loaded.Name
	if t.Name != "" {
		ref, name = t.Name, t.Name
	}
	return newModel(ref, m.source.WithTranslation(name, m.build.loaded.Doc, convert(t.Files), convert(t.Originals)))
}
