package csource

import (
	"cmp"
	"slices"
	"strings"
)

// Code is a run of at least one token.
type Code struct{ tokens []token }

// Line is that of the first token.
func (c Code) Line() int { return c.tokens[0].line }

// EndLine is that of the last token.
func (c Code) EndLine() int { return c.tokens[len(c.tokens)-1].line }

// Bytes returns where the code starts and ends in its file.
func (c Code) Bytes() (start, end int) {
	last := c.tokens[len(c.tokens)-1]
	return c.tokens[0].offset, last.offset + len(last.text)
}

// Word is the first token, such as "if".
func (c Code) Word() string { return c.tokens[0].text }

// String gives the code on one line, without its comments.
func (c Code) String() string {
	var text strings.Builder
	for i, t := range c.tokens {
		if i > 0 && !t.joined {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// Names returns the identifiers in the code. That of a field starts with a dot.
func (c Code) Names() (names []string) {
	for _, t := range c.tokens {
		if t.kind == identifier {
			names = append(names, t.name())
		}
	}
	return names
}

// Find returns each use of an identifier.
func (c Code) Find(name string) (uses []Code) {
	for i, t := range c.tokens {
		if t.kind == identifier && t.name() == name {
			uses = append(uses, Code{c.tokens[i : i+1]})
		}
	}
	return uses
}

// Split cuts the code at each separator that is outside brackets.
func (c Code) Split(separator string) (pieces []Code) {
	start := 0
	for at := 0; at <= len(c.tokens); at++ {
		switch {
		case at == len(c.tokens) || c.tokens[at].text == separator:
			if at > start {
				pieces = append(pieces, Code{c.tokens[start:at]})
			}
			start = at + 1
		case slices.Contains([]string{"(", "[", "{"}, c.tokens[at].text):
			at = closing(c.tokens, at)
		}
	}
	return pieces
}

// Arguments returns those of the call that the code starts with, if it does.
func (c Code) Arguments() []Code {
	if len(c.tokens) < 3 || c.tokens[1].text != "(" {
		return nil
	}
	return Code{c.tokens[2:closing(c.tokens, 1)]}.Split(",")
}

// ArgumentsAt returns the i-th argument of each call of a function that has one.
func (c Code) ArgumentsAt(function string, i int) (found []Code) {
	for at, t := range c.tokens {
		if t.kind != identifier || t.name() != function {
			continue
		}
		if arguments := (Code{c.tokens[at:]}).Arguments(); i < len(arguments) {
			found = append(found, arguments[i])
		}
	}
	return found
}

// Same reports whether two pieces of code differ only in layout and by a renaming.
func (c Code) Same(other Code) bool { return c.key() == other.key() }

var notCalls = []string{"if", "while", "for", "switch", "return", "sizeof"}

// Calls returns the functions and macros that the code calls by name.
func (c Code) Calls() (names []string) {
	for i, t := range c.tokens {
		if t.kind == identifier && i+1 < len(c.tokens) && c.tokens[i+1].text == "(" && !slices.Contains(notCalls, t.text) {
			names = append(names, t.name())
		}
	}
	return names
}

var assignments = strings.Fields("= += -= *= /= %= &= ^= |= <<= >>= ++ --")

// Writes returns the variables and fields that the code assigns to, as Names writes them.
func (c Code) Writes() (names []string) {
	for i, t := range c.tokens {
		if !slices.Contains(assignments, t.text) {
			continue
		}
		if name := c.operand(i); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// operand returns the last name in what the assignment at an index writes.
func (c Code) operand(operator int) string {
	depth := 0
	for at := operator - 1; at >= 0; at-- {
		switch t := c.tokens[at]; {
		case t.text == "]":
			depth++
		case t.text == "[":
			depth--
		case depth == 0 && t.kind == identifier:
			return t.name()
		}
	}
	if after := (Code{c.tokens[operator:]}).Names(); len(after) > 0 {
		return after[len(after)-1] // ++w->count
	}
	return ""
}

func (c Code) has(text string) bool {
	return slices.ContainsFunc(c.tokens, func(t token) bool { return t.text == text })
}

// key is equal for two pieces of code that differ only in layout and by a renaming.
func (c Code) key() string {
	var key strings.Builder
	for i, t := range c.tokens {
		key.WriteString(t.latest())
		// In #define f (x), the space makes it a macro without parameters.
		if c.tokens[0].kind != directiveStart || i != 2 || len(c.tokens) < 4 || !c.tokens[3].joined {
			key.WriteByte(0)
		}
	}
	return key.String()
}

func (t token) name() string {
	if t.member {
		return "." + t.text
	}
	return t.text
}

func (t token) latest() string { return cmp.Or(t.renamed, t.text) }
