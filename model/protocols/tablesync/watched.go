package tablesync

// watched holds the functions that the properties wrap, so that the protocol's own code
// need not mention them. Each starts as its namesake.
var watched = struct {
	publishWrites          func(tx *transaction)
	replorigin_state_clear func(relid int, cleared func())
	replicationSlotDrop    func(relid int)
	retryIntervalOver      func(a *applyWorker, relid int) bool
}{(*transaction).publishWrites, replorigin_state_clear, replicationSlotDrop, (*applyWorker).retryIntervalOver}
