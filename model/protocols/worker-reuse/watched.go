package workerreuse

import "github.com/mc/mc/model/pg/logical"

// watched holds the functions that the properties wrap, so that the protocol's own code
// need not mention them. Each starts as its namesake.
var watched = struct {
	FetchTableStates   func(a *applyWorker)
	retryIntervalOver  func(a *applyWorker, relid int) bool
	catalogTupleUpdate func(relid int, state logical.RelState)
}{(*applyWorker).FetchTableStates, (*applyWorker).retryIntervalOver, catalogTupleUpdate}
