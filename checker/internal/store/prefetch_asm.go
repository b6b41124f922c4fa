//go:build (amd64 || arm64) && !purego

package store

import "unsafe"

// prefetch starts loading the cache line at each byte offset from base.
//
//go:noescape
func prefetch(base unsafe.Pointer, offsets []uint64)
