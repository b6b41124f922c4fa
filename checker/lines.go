package checker

// countLines counts the lines on which a statement of the model's own begins, and
// those of them that have one which did not run.
func (b *build) countLines(covered []bool) (lines, unreached int) {
	library := map[string]bool{}
	for _, file := range b.loaded.Files {
		library[file.Name] = file.Library
	}
	missed := map[Position]bool{}
	for i, s := range b.loaded.Statements {
		if at := b.loaded.Position(s.Start); !library[at.Filename] {
			line := Position{File: at.Filename, Line: at.Line}
			missed[line] = missed[line] || !covered[i]
		}
	}
	for _, isMissed := range missed {
		if isMissed {
			unreached++
		}
	}
	return len(missed), unreached
}
