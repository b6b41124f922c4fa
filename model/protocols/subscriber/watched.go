package subscriber

// watched holds the functions that the properties wrap, so that the protocol's own code
// need not mention them. Each starts as its namesake.
var watched = struct{ acquireOrigin func() }{acquireOrigin}
