package csource

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
)

// Function is a function or a function-like macro. If a file defines a name more
// than once, as under #if and #else, the Function stands for all the definitions.
type Function struct {
	Name string
	// Line is where the name first stands.
	Line int
	// tokens has an empty token in place of the name, so that a renaming keeps the digest.
	tokens []token
}

// DigestLength is the number of hexadecimal digits in a digest.
const DigestLength = 24

// Digest sums up the function's tokens, and so neither its comments nor its
// layout. Lock files hold digests: the sum must never change.
func (f *Function) Digest() string {
	var encoded []byte
	for _, t := range f.tokens {
		encoded = append(binary.AppendUvarint(encoded, uint64(len(t.text))), t.text...)
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:DigestLength/2])
}

// Calls returns the line on which the function first calls name, or 0.
func (f *Function) Calls(name string) int {
	for i := 1; i < len(f.tokens); i++ {
		if t := f.tokens[i-1]; t.text == name && f.tokens[i].text == "(" {
			return t.line
		}
	}
	return 0
}

// Functions returns what source defines, in order. Under #if 0 nothing is defined.
func Functions(source []byte) []*Function { return find(source).functions }

func find(source []byte) *finder {
	f := &finder{tokens: tokenize(source), byName: map[string]*Function{}, name: -1}
	for at := 0; at < len(f.tokens); at++ {
		switch {
		case f.tokens[at].kind == directiveStart:
			at = f.directive(at)
		case f.ignoring == 0:
			f.code(at)
		}
	}
	return f
}

// conditional is an open #if.
type conditional struct {
	depth int // of braces, at the #if
	// dead marks the first branch of #if 0. ignored marks any branch whose braces do not count.
	dead, ignored bool
}

// span holds the indexes of a definition's tokens: the first, the name and the outer braces.
type span struct{ first, name, open, last int }

type finder struct {
	tokens    []token
	functions []*Function
	byName    map[string]*Function
	// bodies has an entry for each definition of a function that is no macro.
	bodies []span

	depth int
	// head holds the indexes of the tokens of the top-level declaration so far.
	head []int
	// name is the index of the name of the function whose body is open, or -1.
	name int
	// open is the index of that body's brace.
	open int

	conditionals []conditional
	ignoring     int // how many of them are ignored
}

func (f *finder) code(at int) {
	switch text := f.tokens[at].text; {
	case text == "{" && f.depth == 0 && len(f.head) > 0 && f.tokens[f.head[len(f.head)-1]].text == `"C"`:
		f.head = f.head[:0] // extern "C" { holds ordinary declarations
	case text == "{":
		if f.depth == 0 {
			f.name, f.open = f.functionName(), at
		}
		f.depth++
	case text == "}" && f.depth > 1:
		f.depth--
	case text == "}":
		if f.name >= 0 {
			f.define(f.head[0], f.name, at)
			f.bodies = append(f.bodies, span{f.head[0], f.name, f.open, at})
		}
		f.depth, f.name, f.head = 0, -1, f.head[:0]
	case f.depth > 0:
	case text == ";":
		f.head = f.head[:0]
	default:
		f.head = append(f.head, at)
	}
}

// functionName returns the index of the name that head declares, or -1 if the
// brace after it opens a type or an initializer.
func (f *finder) functionName() int {
	if len(f.head) == 0 || f.tokens[f.head[len(f.head)-1]].text != ")" {
		return -1
	}
	// The name has the last parameter list. Attributes have earlier ones, and in
	// void (*name(int))(void) the parenthesis before the star holds no parameters.
	name, depth, outside := -1, 0, 0
	for i, at := range f.head {
		switch f.tokens[at].text {
		case "=":
			return -1
		case "(":
			switch {
			case depth != outside:
			case i+1 < len(f.head) && f.tokens[f.head[i+1]].text == "*":
				outside++
			case i > 0 && f.tokens[f.head[i-1]].kind == identifier:
				name = f.head[i-1]
			}
			depth++
		case ")":
			depth--
		}
	}
	return name
}

func (f *finder) define(first, name, last int) {
	t := f.tokens[name]
	function := f.byName[t.text]
	if function == nil {
		function = &Function{Name: t.text, Line: t.line}
		f.byName[t.text] = function
		f.functions = append(f.functions, function)
	}
	function.tokens = append(function.tokens, f.tokens[first:name]...)
	function.tokens = append(function.tokens, token{})
	function.tokens = append(function.tokens, f.tokens[name+1:last+1]...)
}

// directive takes in the preprocessor line that begins at start, and returns where it ends.
func (f *finder) directive(start int) int {
	end := start + slices.IndexFunc(f.tokens[start:], func(t token) bool { return t.kind == directiveEnd })
	words := f.tokens[start+1 : end]
	if len(words) == 0 {
		return end
	}
	open := len(f.conditionals) - 1
	switch words[0].text {
	case "define":
		if len(words) > 2 && words[1].kind == identifier && words[2].text == "(" && words[2].joined && f.ignoring == 0 {
			f.define(start, start+2, end)
		}
	case "if", "ifdef", "ifndef":
		dead := len(words) == 2 && words[1].text == "0"
		f.conditionals = append(f.conditionals, conditional{depth: f.depth, dead: dead})
		f.ignore(open+1, dead)
	case "else", "elif":
		if open >= 0 {
			// If one branch opens or closes a brace, the next does the same again.
			c := &f.conditionals[open]
			f.ignore(open, !c.dead && (c.ignored || c.depth != f.depth))
			c.dead = false
		}
	case "endif":
		if open >= 0 {
			f.ignore(open, false)
			f.conditionals = f.conditionals[:open]
		}
	}
	return end
}

func (f *finder) ignore(i int, ignored bool) {
	switch c := &f.conditionals[i]; {
	case ignored && !c.ignored:
		f.ignoring++
	case !ignored && c.ignored:
		f.ignoring--
	}
	f.conditionals[i].ignored = ignored
}
