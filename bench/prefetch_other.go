//go:build !amd64 && !arm64

package main

func prefetch(*uint64) {}
