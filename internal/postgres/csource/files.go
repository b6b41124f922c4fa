package csource

import (
	"path"
	"strings"
)

// IsLogicalReplication picks the files of a PostgreSQL tree in which any new call of a primitive matters.
func IsLogicalReplication(name string) bool {
	return strings.HasPrefix(name, "src/backend/replication/logical/") && path.Ext(name) == ".c" ||
		name == "src/backend/commands/subscriptioncmds.c" || name == "src/backend/catalog/pg_subscription.c"
}
