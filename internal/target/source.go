package target

// Source is the C that a harness is run on. The zero value means a model in Go.
type Source struct {
	// Tree is a folder, and Patches are files that are applied to it in memory, in order.
	Tree    string
	Patches []string
	// Ignore names functions whose calls do nothing, and Also further files to run from the C.
	Ignore, Also []string
}

// Args gives the source as flags of mc check.
func (s Source) Args() (args []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			args = append(args, flag, value)
		}
	}
	if s.Tree != "" {
		add("--source", s.Tree)
	}
	add("--patch", s.Patches...)
	add("--ignore", s.Ignore...)
	add("--also", s.Also...)
	return args
}
