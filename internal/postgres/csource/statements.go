package csource

import (
	"slices"
	"strings"
)

// StatementKind says what a Statement is.
type StatementKind uint8

// The kinds of statement.
const (
	// Simple is an expression with its semicolon.
	Simple StatementKind = iota
	// Jump is return, break, continue, goto or a PG_RETURN macro.
	Jump
	// Head is if, while, for, switch or a macro such as foreach, with its parentheses.
	Head
	// Initialized declares a local variable with a value.
	Initialized
	// Passive does nothing when a run passes it: a signature, or any other declaration.
	Passive
	// Marker only says how control reaches the next statement: else, do, a label, PG_TRY.
	Marker
	// Directive is a preprocessor line, or a statement that has one inside it.
	Directive
	// Log is an elog or ereport below ERROR whose arguments have no effects.
	Log
)

// Statement is a statement of a function, or the head of a compound one.
type Statement struct {
	Kind StatementKind
	Code
	// Parent is the Head, else or do that governs it, or nil. That of an else is its if.
	Parent *Statement
	// Block numbers the braces that it stands in, and is 0 for a body without them.
	Block int
}

// Condition returns what a Head has in its parentheses, if anything.
func (s *Statement) Condition() (Code, bool) {
	if s.Kind != Head || len(s.tokens) < 4 {
		return Code{}, false
	}
	return Code{s.tokens[2 : len(s.tokens)-1]}, true
}

// Within reports whether outer governs s, directly or not.
func (s *Statement) Within(outer *Statement) bool {
	for p := s.Parent; p != nil; p = p.Parent {
		if p == outer {
			return true
		}
	}
	return false
}

type bodyParser struct {
	tokens        []token
	at            int
	depth, blocks int
	statements    []*Statement
}

func parseBody(signature, body []token) []*Statement {
	p := bodyParser{tokens: body, statements: []*Statement{{Kind: Passive, Code: Code{signature}}}}
	for p.at < len(body) {
		p.block(nil) // more than once if the branches of an #if each close a brace
	}
	return p.statements
}

func (p *bodyParser) peek(ahead int) string {
	if p.at+ahead < len(p.tokens) {
		return p.tokens[p.at+ahead].text
	}
	return ""
}

// take makes a statement of the tokens up to and including last.
func (p *bodyParser) take(kind StatementKind, last int, parent *Statement, block int) *Statement {
	last = min(last, len(p.tokens)-1)
	s := &Statement{Kind: kind, Code: Code{p.tokens[p.at : last+1]}, Parent: parent, Block: block}
	if slices.ContainsFunc(s.tokens, func(t token) bool { return t.kind == directiveStart }) {
		s.Kind = Directive
	}
	p.statements, p.at = append(p.statements, s), last+1
	return s
}

func (p *bodyParser) block(parent *Statement) {
	p.blocks++
	for number := p.blocks; p.at < len(p.tokens) && p.peek(0) != "}"; {
		p.statement(parent, number)
	}
	p.at++
}

var (
	jumps      = []string{"return", "break", "continue", "goto"}
	tryMarkers = []string{"PG_TRY", "PG_CATCH", "PG_FINALLY", "PG_END_TRY"}
)

func (p *bodyParser) statement(parent *Statement, block int) {
	const deepest = 500
	p.depth++
	defer func() { p.depth-- }()
	for p.prefix(parent, block) {
	}
	switch word := p.peek(0); {
	case p.at >= len(p.tokens) || word == "}":
	case p.depth > deepest:
		p.take(Simple, len(p.tokens), parent, block)
	case word == ";":
		p.at++
	case word == "{":
		p.at++
		p.block(parent)
	case word == "do" || word == "else":
		marker := p.take(Marker, p.at, parent, block)
		p.statement(marker, 0)
		if word == "do" && p.peek(0) == "while" {
			p.take(Head, closing(p.tokens, min(p.at+1, len(p.tokens)-1)), parent, block)
		}
	case p.isHead():
		head := p.take(Head, closing(p.tokens, p.at+1), parent, block)
		p.statement(head, 0)
		if word == "if" && p.peek(0) == "else" {
			p.statement(head, 0)
		}
	default:
		s := p.take(Simple, p.until(";"), parent, block)
		if s.Kind == Simple {
			s.Kind = kindOf(s.Code)
		}
	}
}

// prefix takes a label or a preprocessor line, which does not count as the body of a Head.
func (p *bodyParser) prefix(parent *Statement, block int) bool {
	switch {
	case p.at >= len(p.tokens):
		return false
	case p.tokens[p.at].kind == directiveStart:
		p.take(Directive, endOfDirective(p.tokens, p.at), parent, block)
	case p.peek(0) == "case" || p.tokens[p.at].kind == identifier && p.peek(1) == ":":
		p.take(Marker, p.until(":"), parent, block)
	default:
		return false
	}
	return true
}

// isHead takes a call that a statement follows, with no semicolon between, for a loop macro.
func (p *bodyParser) isHead() bool {
	if p.tokens[p.at].kind != identifier || p.peek(1) != "(" || p.peek(0) == "return" {
		return false
	}
	if slices.Contains(notCalls, p.peek(0)) {
		return true
	}
	after := closing(p.tokens, p.at+1) + 1
	return after < len(p.tokens) && (p.tokens[after].text == "{" || p.tokens[after].kind == identifier)
}

// until returns the index of the next end outside brackets, or of the last token before a closing brace.
func (p *bodyParser) until(end string) int {
	for at := p.at; at < len(p.tokens); at++ {
		switch p.tokens[at].text {
		case end:
			return at
		case "}":
			return at - 1
		case "(", "[", "{":
			at = closing(p.tokens, at)
		}
	}
	return len(p.tokens) - 1
}

func kindOf(c Code) StatementKind {
	switch level, harmless := c.report(); {
	case slices.Contains(jumps, c.Word()) || strings.HasPrefix(c.Word(), "PG_RETURN_"):
		return Jump
	case slices.Contains(tryMarkers, c.Word()):
		return Marker
	case harmless && (strings.HasPrefix(level, "DEBUG") || slices.Contains(quietLevels, level)):
		return Log
	case !c.isDeclaration():
		return Simple
	case c.Word() != "static" && (c.has("=") || len(c.Calls()) > 0):
		return Initialized
	}
	return Passive
}

// isDeclaration is true of a name, perhaps stars, and another name.
func (c Code) isDeclaration() bool {
	at := 1
	for at < len(c.tokens) && c.tokens[at].text == "*" {
		at++
	}
	return c.tokens[0].kind == identifier && at < len(c.tokens) && c.tokens[at].kind == identifier && !slices.Contains(jumps, c.Word())
}

var (
	quietLevels = []string{"LOG", "LOG_SERVER_ONLY", "INFO", "NOTICE", "WARNING"}
	// wording holds the calls that only put a message together.
	wording = strings.Fields(`elog ereport errcode errmsg errmsg_internal errmsg_plural errdetail errdetail_internal errdetail_log
		errdetail_plural errhint errhint_plural errhidestmt errhidecontext _ LSN_FORMAT_ARGS NameStr`)
)

// report returns the level of an elog or ereport. harmless is true if the statement is
// just that call, and its arguments neither assign nor call anything else.
func (c Code) report() (level string, harmless bool) {
	if c.Word() != "elog" && c.Word() != "ereport" || len(c.tokens) < 5 || c.tokens[3].text != "," || closing(c.tokens, 1) != len(c.tokens)-2 {
		return "", false
	}
	indirect := false
	for i, t := range c.tokens[1:] {
		indirect = indirect || t.text == "(" && (c.tokens[i].text == ")" || c.tokens[i].text == "]")
	}
	other := slices.ContainsFunc(c.Calls(), func(name string) bool { return !slices.Contains(wording, name) })
	return c.tokens[2].text, !indirect && !other && len(c.Writes()) == 0
}

// key leaves out the wording of an error, but not its level and code.
func (s *Statement) key() string {
	level, harmless := s.report()
	if !harmless {
		return s.Code.key()
	}
	key := "report " + level
	for at, t := range s.tokens {
		if t.text == "errcode" && at+1 < len(s.tokens) {
			key += Code{s.tokens[at : closing(s.tokens, at+1)+1]}.key()
		}
	}
	return key
}

// Parameters returns the function's, and none for (void).
func (d *Definition) Parameters() []Code {
	signature := d.Statements[0].tokens
	name := slices.IndexFunc(signature, func(t token) bool { return t.offset == d.name.offset })
	return slices.DeleteFunc(Code{signature[name:]}.Arguments(), func(c Code) bool { return c.String() == "void" })
}

// locals returns the function's parameters, variables and labels.
func (d *Definition) locals() map[string]bool {
	names := map[string]bool{}
	declare := func(tokens []token) {
		for _, at := range declarators(tokens) {
			names[tokens[at].text] = true
		}
	}
	for i, s := range d.Statements {
		switch {
		case i == 0:
			for _, parameter := range d.Parameters() {
				declare(parameter.tokens)
			}
		case (s.Kind == Passive || s.Kind == Initialized) && s.Word() != "extern":
			declare(s.tokens)
		case s.Kind == Marker && len(s.tokens) == 2 && s.Word() != "default":
			names[s.Word()] = true
		case s.Word() == "for" && len(s.tokens) > 2 && (Code{s.tokens[2:]}).isDeclaration():
			if end := slices.IndexFunc(s.tokens, func(t token) bool { return t.text == ";" }); end > 2 {
				declare(s.tokens[2:end])
			}
		}
	}
	return names
}

// IsLocal reports whether the function declares the name.
func (d *Definition) IsLocal(name string) bool { return d.local[name] }
