package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/internal/postgres/csource"
	"github.com/mc/mc/internal/postgres/harness"
)

// unreadArguments reports each changed argument that no stand-in reads. The call runs, but
// does just what it did before.
func (a *accountant) unreadArguments(pair csource.Pair) {
	if pair.Before == nil || pair.After == nil {
		return
	}
	for _, unread := range a.uses[head].unread(pair.After) {
		var before []csource.Code
		for _, s := range pair.Before.Statements {
			if pair.Twin[s] == nil {
				before = append(before, s.ArgumentsAt(unread.Function, unread.Index)...)
			}
		}
		for _, s := range pair.After.Statements {
			for _, now := range s.ArgumentsAt(unread.Function, unread.Index) {
				if len(before) > 0 && pair.Twin[s] == nil && !slices.ContainsFunc(before, now.Same) && !onlyReports(unread.Function, now) {
					a.unchecked(Assumed, Place{File: pair.After.File, Line: now.Line(), Name: pair.After.Name}, change{},
						fmt.Sprintf("argument %d of %s has changed, but the harness's stand-in does not read it", unread.Index+1, unread.Function))
				}
			}
		}
	}
}

// onlyReports is true of a part of a message, and of the name of a wait.
func onlyReports(function string, argument csource.Code) bool {
	return strings.HasPrefix(function, "errmsg") || strings.HasPrefix(argument.Word(), "WAIT_EVENT_")
}

// unread lists, once each, the arguments in a function that are read in none of its translations.
func (u *uses) unread(d *csource.Definition) (list []harness.Argument) {
	translations := u.translated[[2]string{d.File, d.Name}]
	if len(translations) == 0 {
		return nil
	}
	for _, argument := range translations[0].unread {
		isRead := func(t translation) bool { return !slices.Contains(t.unread, argument) }
		if !slices.ContainsFunc(translations, isRead) && !slices.Contains(list, argument) {
			list = append(list, argument)
		}
	}
	return list
}
