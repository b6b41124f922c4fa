// Package commands links subscriptioncmds.c, and runs DROP SUBSCRIPTION and the ENABLE,
// DISABLE and REFRESH PUBLICATION of ALTER SUBSCRIPTION, from the parsed statement on.
// A backend calls each inside server.Transaction.
//
//mc:library
package commands

import (
	"strings"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/source/internal/publisher"
)

//mc:tree src/backend/commands/subscriptioncmds.c with commands.c

// A superuser gives each command, outside a transaction block, and nothing else depends on a subscription.
//
//mc:ignore PreventInTransactionBlock InvokeObjectDropHook InvokeObjectPostAlterHook EventTriggerSQLDropAddObject
//mc:ignore deleteDependencyRecordsFor deleteSharedDependencyRecordsFor pgstat_drop_subscription

// These only warn of, or refuse, publications that the publisher's stand-in does not have.
//
//mc:ignore check_publications_origin check_publications_origin_tables check_publications_origin_sequences CheckSubscriptionRelkind
//mc:ignore walrcv_clear_result

var (
	//mc:c mc_drop_subscription
	Drop func(subscription int)
	//mc:c mc_set_enabled
	SetEnabled func(subscription int, enabled bool)
	// Refresh finds that the publication has the tables whose bits are set.
	//
	//mc:c mc_refresh
	Refresh func(subscription, tables int)
)

// ListTables is the round trip in which a refresh learns what is published.
//
//mc:c mc_list_tables
func ListTables() { publisher.Ask("the publication's tables") }

// Execute runs a command on the publisher. It reports false if that names a slot which is not there.
//
//mc:c mc_execute
func Execute(command string) bool {
	switch words := strings.Fields(command); {
	case len(words) == 3 && words[0] == "DROP_REPLICATION_SLOT" && words[2] == "WAIT":
		return publisher.DropSlot(words[1])
	case command == "COMMIT", len(words) > 0 && words[0] == "BEGIN" && strings.Contains(command, "READ ONLY") && strings.Contains(command, "REPEATABLE READ"):
		publisher.Ask("the answer to " + words[0])
		publisher.SetTransaction(words[0] == "BEGIN")
	default:
		model.Unchecked("walrcv_exec", "the publisher's stand-in knows only a read-only BEGIN at REPEATABLE READ, COMMIT and a slot's drop that waits")
	}
	return true
}
