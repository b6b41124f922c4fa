// Package sqltext finds, in the text of a statement, the commands that concern
// subscriptions and transactions. It splits the text as the server's scanner does,
// and gives back only verbs and names, so that no literal can reach any output.
package sqltext

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Verb is what a command does.
type Verb int

// The verbs. Those up to Alter concern a subscription.
const (
	Create Verb = iota
	CreateDisabled
	Drop
	Enable
	Disable
	Rename
	// Refresh is any command that may change the subscription's list of tables.
	Refresh
	Skip
	// Alter is any other form of ALTER SUBSCRIPTION.
	Alter

	Begin
	Commit
	Rollback
	Savepoint
	RollbackTo
	PrepareTransaction
)

// Command is one command of a statement.
type Command struct {
	Verb Verb
	// Name is the subscription's or the savepoint's, as the server stores it.
	Name string
	// NewName is set for Rename.
	NewName string
}

// OnSubscription is false for the commands that control transactions.
func (c Command) OnSubscription() bool { return c.Verb <= Alter }

var spellings = map[Verb]string{
	Create: "CREATE SUBSCRIPTION %", CreateDisabled: "CREATE SUBSCRIPTION % (disabled)", Drop: "DROP SUBSCRIPTION %",
	Enable: "ALTER SUBSCRIPTION % ENABLE", Disable: "ALTER SUBSCRIPTION % DISABLE", Rename: "ALTER SUBSCRIPTION % RENAME",
	Refresh: "ALTER SUBSCRIPTION % REFRESH", Skip: "ALTER SUBSCRIPTION % SKIP", Alter: "ALTER SUBSCRIPTION %",
	Begin: "BEGIN", Commit: "COMMIT", Rollback: "ROLLBACK", Savepoint: "SAVEPOINT", RollbackTo: "ROLLBACK TO SAVEPOINT",
	PrepareTransaction: "PREPARE TRANSACTION",
}

func (c Command) String() string { return strings.Replace(spellings[c.Verb], "%", Quote(c.Name), 1) }

var plainName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// Quote spells a name so that the server reads it back.
func Quote(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// Commands lists the commands of a statement that have a Verb.
func Commands(sql string) (commands []Command) {
	// The server logs only what it could parse, so the text shows how it takes backslashes.
	tokens, wellFormed := tokenize(sql, false)
	if !wellFormed {
		if other, ok := tokenize(sql, true); ok {
			tokens = other
		}
	}
	for len(tokens) > 0 {
		n := commandLength(tokens)
		commands = append(commands, parse(tokens[:n])...)
		tokens = tokens[min(n+1, len(tokens)):]
	}
	return commands
}

// commandLength finds the semicolon that ends a command. Those in a rule's list of
// actions and in a function's BEGIN ATOMIC do not.
func commandLength(tokens []token) int {
	parentheses, blocks := 0, 0
	for i, t := range tokens {
		switch {
		case t.is("("):
			parentheses++
		case t.is(")"):
			parentheses--
		case t.is("atomic") && i > 0 && tokens[i-1].is("begin"), t.is("case") && blocks > 0:
			blocks++
		case t.is("end") && blocks > 0:
			blocks--
		case t.is(";") && parentheses <= 0 && blocks == 0:
			return i
		}
	}
	return len(tokens)
}

// A cursor is the rest of a command.
type cursor []token

// take passes over the keywords if they come next.
func (c *cursor) take(keywords ...string) bool {
	if len(*c) < len(keywords) || !slices.EqualFunc((*c)[:len(keywords)], keywords, token.is) {
		return false
	}
	*c = (*c)[len(keywords):]
	return true
}

// longestName is NAMEDATALEN - 1.
const longestName = 63

// name takes a name, and cuts it at a character's edge if it is too long.
func (c *cursor) name() string {
	if len(*c) == 0 || (*c)[0].kind != word && (*c)[0].kind != quoted {
		return ""
	}
	name := (*c)[0].text
	*c = (*c)[1:]
	n := min(len(name), longestName)
	for n < len(name) && n > 0 && !utf8.RuneStart(name[n]) {
		n--
	}
	return strings.Clone(name[:n])
}

func parse(c cursor) []Command {
	var command Command
	switch {
	case c.take("create", "subscription"):
		command = Command{Verb: Create, Name: c.name()}
		if c.turnsOff("enabled") || c.turnsOff("connect") {
			command.Verb = CreateDisabled
		}
	case c.take("drop", "subscription"):
		c.take("if", "exists")
		command = Command{Verb: Drop, Name: c.name()}
	case c.take("alter", "subscription"):
		command = c.alteration()
	default:
		return c.transactionControl()
	}
	if command.Name == "" {
		return nil
	}
	return []Command{command}
}

func (c *cursor) alteration() Command {
	command := Command{Verb: Alter, Name: c.name()}
	switch {
	case c.take("enable"):
		command.Verb = Enable
	case c.take("disable"):
		command.Verb = Disable
	case c.take("skip"):
		command.Verb = Skip
	case c.take("rename", "to"):
		command.Verb, command.NewName = Rename, c.name()
	case c.take("refresh"), c.take("set", "publication"), c.take("add", "publication"), c.take("drop", "publication"):
		command.Verb = Refresh
	}
	return command
}

// turnsOff reports whether the command's options give one the value false.
func (c cursor) turnsOff(option string) bool {
	for i := 0; i+2 < len(c); i++ {
		if c[i].kind != literal && c[i].text == option && c[i+1].is("=") {
			return slices.Contains([]string{"false", "off", "0"}, foldASCII(c[i+2].text))
		}
	}
	return false
}

func (c *cursor) transactionControl() []Command {
	verb := Rollback
	switch {
	case c.take("begin"), c.take("start", "transaction"):
		return []Command{{Verb: Begin}}
	case c.take("savepoint"):
		return []Command{{Verb: Savepoint, Name: c.name()}}
	case c.take("prepare", "transaction"):
		return []Command{{Verb: PrepareTransaction}}
	case c.take("commit", "prepared"), c.take("rollback", "prepared"):
		return nil
	case c.take("commit"), c.take("end"):
		verb = Commit
	case !c.take("rollback") && !c.take("abort"):
		return nil
	}
	c.take("work")
	c.take("transaction")
	switch {
	case c.take("to"):
		c.take("savepoint")
		return []Command{{Verb: RollbackTo, Name: c.name()}}
	case c.take("and", "chain"):
		return []Command{{Verb: verb}, {Verb: Begin}}
	}
	return []Command{{Verb: verb}}
}
