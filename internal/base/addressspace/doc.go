// Package addressspace tells how much room ulimit -v leaves. The Go runtime dies with a dump
// if it cannot reserve its next arena, so a program must stop by itself before that.
package addressspace

// Arena is how much address space the Go heap takes at a time.
const Arena = 64 << 20
