package origin

import "github.com/mc/mc/model/pg"

// watched holds the functions that the properties wrap, so that the protocol's own code
// need not mention them. Each starts as its namesake.
var watched = struct {
	setUpOrigin                func(o *pg.Origin, leaderPid *pg.Proc)
	pg_replication_origin_drop func(o *pg.Origin)
	XactLogCommitRecord        func(txn, origin int)
	awaitBusyWorkers           func()
}{setUpOrigin, pg_replication_origin_drop, XactLogCommitRecord, awaitBusyWorkers}
