package node

import "github.com/mc/mc/model/source/internal/commands"

// Command is one that the user gives. It runs inside server.Transaction.
type Command struct {
	Name string
	Run  func()
}

// Commands lists those of the user, in order.
var Commands []Command

func commandsOf(user string) []Command {
	all := 1<<relations - 1
	remove := Command{"a refresh that removes the first table", func() { commands.Refresh(Subscription, all&^1) }}
	add := Command{"a refresh that adds a table", func() { commands.Refresh(Subscription, all) }}
	switch user {
	case "drop":
		return []Command{{"DROP SUBSCRIPTION", func() { commands.Drop(Subscription) }}}
	case "disable":
		return []Command{
			{"ALTER SUBSCRIPTION DISABLE", func() { commands.SetEnabled(Subscription, false) }},
			{"ALTER SUBSCRIPTION ENABLE", func() { commands.SetEnabled(Subscription, true) }},
		}
	case "remove":
		return []Command{remove}
	case "add":
		return []Command{add}
	case "readd":
		return []Command{remove, add}
	}
	return nil
}
