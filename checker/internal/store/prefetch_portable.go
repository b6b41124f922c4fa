//go:build !(amd64 || arm64) || purego

package store

import (
	"sync/atomic"
	"unsafe"
)

// prefetch loads each byte offset from base. The loads do not depend on one
// another, so their misses overlap; being atomic, they are not optimised away.
func prefetch(base unsafe.Pointer, offsets []uint64) {
	for _, offset := range offsets {
		atomic.LoadUint32((*uint32)(unsafe.Add(base, offset)))
	}
}
