package parallelapply

// watched holds the functions that the properties wrap, so that the protocol's own code
// need not mention them. Each starts as its namesake.
var watched = struct {
	recordCommitOrPrepare func(t *localTransaction, m message)
	recordPreparedCommit  func(m message)
	reachEndOfLog         func(la *leader)
}{(*localTransaction).recordCommitOrPrepare, recordPreparedCommit, (*leader).reachEndOfLog}
