//go:build !race && !purego

package store

// publish stores an entry after the row that it names. amd64 keeps stores in order,
// and the call keeps the compiler from moving them; an atomic store would also wait
// for the row to reach the cache.
//
//go:noinline
func publish(entry *uint32, value uint32) { *entry = value }
