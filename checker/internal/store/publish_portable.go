//go:build !amd64 || race || purego

package store

import "sync/atomic"

// publish stores an entry after the row that it names.
func publish(entry *uint32, value uint32) { atomic.StoreUint32(entry, value) }
