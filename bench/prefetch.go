//go:build amd64 || arm64

package main

//go:noescape
func prefetch(word *uint64)
