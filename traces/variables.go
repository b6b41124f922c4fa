package traces

// allVariables is Variables followed by the cells that only come to exist during
// the run, with the empty value that they have before. Each name stands once.
func (t *Trace) allVariables() []Variable {
	all := []Variable{}
	seen := map[string]bool{}
	add := func(v Variable) {
		if !seen[v.Name] {
			seen[v.Name] = true
			all = append(all, v)
		}
	}
	for _, v := range t.Variables {
		add(v)
	}
	for _, s := range t.Steps {
		for _, c := range s.Changes {
			add(Variable{Name: c.Name, Type: "other", Value: c.From})
		}
	}
	return all
}
