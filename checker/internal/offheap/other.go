//go:build !linux

package offheap

import (
	"errors"
	"runtime/metrics"
)

// Away from Linux every array lives in the Go heap.
const canMap = false

func mapBytes(int) ([]byte, error)      { return nil, errors.ErrUnsupported }
func remap([]byte, int) ([]byte, error) { return nil, errors.ErrUnsupported }
func unmap([]byte)                      {}

// InMemory cannot ask the system.
func InMemory(string) bool { return false }

// Resident returns the bytes of memory that the Go runtime holds.
func Resident() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// Available cannot ask the system, so it assumes a modest machine.
func Available() int64 { return 6 << 30 }
