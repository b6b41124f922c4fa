package csource

import "slices"

// File is a C file, cut up.
type File struct {
	Name        string
	Definitions []*Definition
	Parts       []*Part

	tokens []token
}

// Definition is one definition of a function.
type Definition struct {
	File, Name string
	Code
	// Statements holds the signature, and then all of the body's in the order of the text.
	Statements []*Statement

	name  *token
	local map[string]bool
}

// PartKind says what a Part is.
type PartKind uint8

// The kinds of part.
const (
	// Declared is a variable, a type's name, a field or an enumerator.
	Declared PartKind = iota
	Prototype
	// Macro is a #define or an #undef.
	Macro
	Include
	// OtherDirective is #if and its kin, #pragma or #error.
	OtherDirective
)

// Part is a piece of a file outside its functions.
type Part struct {
	Kind PartKind
	File string
	Code
	// Declares holds its names, as Code.Names writes them.
	Declares []string
}

// Parse accepts any bytes.
func Parse(name string, source []byte) *File {
	found := find(source)
	f := &File{Name: name, tokens: found.tokens}
	done := 0
	for _, body := range found.bodies {
		f.addParts(f.tokens[done:body.first])
		d := &Definition{File: name, Name: f.tokens[body.name].text, Code: Code{f.tokens[body.first : body.last+1]}, name: &f.tokens[body.name]}
		d.Statements = parseBody(f.tokens[body.first:body.open], f.tokens[body.open+1:body.last])
		d.local = d.locals()
		f.Definitions, done = append(f.Definitions, d), body.last+1
	}
	f.addParts(f.tokens[done:])
	return f
}

// addParts cuts at each semicolon, at the braces of a type, and between enumerators.
func (f *File) addParts(tokens []token) {
	var inEnum []bool // for each open type
	start := 0
	for at := 0; at < len(tokens); at++ {
		enumerating := len(inEnum) > 0 && inEnum[len(inEnum)-1]
		soFar := Code{tokens[start:at]}
		switch text := tokens[at].text; {
		case tokens[at].kind == directiveStart:
			end := endOfDirective(tokens, at)
			f.addDirective(tokens[at:end])
			if start == at {
				start = min(end+1, len(tokens))
			}
			at = end
		case text == "(" || text == "[" || text == "{" && soFar.has("="):
			at = closing(tokens, at)
		case text == "{":
			f.addDeclaration(tokens[start:at+1], false, false)
			inEnum, start = append(inEnum, soFar.has("enum")), at+1
		case text == ";" || text == "," && enumerating:
			f.addDeclaration(soFar.tokens, enumerating, len(inEnum) > 0 && !enumerating)
			start = at + 1
		case text == "}":
			f.addDeclaration(soFar.tokens, enumerating, !enumerating)
			// The brace stays with the names after it, and so marks the type's end.
			inEnum, start = inEnum[:max(len(inEnum)-1, 0)], at
		}
	}
	f.addDeclaration(tokens[start:], false, false)
}

func (f *File) addDirective(tokens []token) {
	part := &Part{Kind: OtherDirective, File: f.Name, Code: Code{tokens}}
	switch {
	case len(tokens) > 2 && (tokens[1].text == "define" || tokens[1].text == "undef"):
		part.Kind, part.Declares = Macro, []string{tokens[2].text}
	case len(tokens) > 1 && tokens[1].text == "include":
		part.Kind = Include
	}
	f.Parts = append(f.Parts, part)
}

func (f *File) addDeclaration(tokens []token, enumerator, field bool) {
	if len(tokens) == 0 {
		return
	}
	part := &Part{File: f.Name, Code: Code{tokens}}
	names := declarators(tokens)
	if enumerator {
		names = []int{0}
	}
	for _, at := range names {
		tokens[at].member = field
		part.Declares = append(part.Declares, tokens[at].name())
		if at+1 < len(tokens) && tokens[at+1].text == "(" && at > 0 && !part.has("typedef") {
			part.Kind = Prototype
		}
	}
	f.Parts = append(f.Parts, part)
}

// declarators returns the indexes of the names that a declaration, or a list of parameters, declares.
func declarators(tokens []token) (names []int) {
	name, settled := -1, false
	for at := 0; at <= len(tokens); at++ {
		if at == len(tokens) || tokens[at].text == "," {
			if name >= 0 {
				names = append(names, name)
			}
			name, settled = -1, false
			continue
		}
		switch t := tokens[at]; {
		case t.text == "(" || t.text == "[" || t.text == "{":
			end := closing(tokens, at)
			if pointer := t.text == "(" && at+2 < end && tokens[at+1].text == "*"; pointer && !settled {
				name = at + 2
			}
			at, settled = end, true
		case t.text == "=" || t.text == ":":
			settled = true
		case t.kind == identifier && !settled && !slices.Contains(typeWords, t.text):
			name = at
		}
	}
	return names
}

var typeWords = []string{
	"void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool",
	"const", "volatile", "static", "extern", "register", "typedef", "struct", "union", "enum",
}

// closing returns the index of the bracket that closes the one at open, or the last index.
func closing(tokens []token, open int) int {
	depth := 0
	for at := open; at < len(tokens); at++ {
		switch tokens[at].text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth == 0 {
			return at
		}
	}
	return len(tokens) - 1
}

// endOfDirective returns the index of the token that ends the line at start, or the length.
func endOfDirective(tokens []token, start int) int {
	if n := slices.IndexFunc(tokens[start:], func(t token) bool { return t.kind == directiveEnd }); n >= 0 {
		return start + n
	}
	return len(tokens)
}
