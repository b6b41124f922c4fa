package pglog

import (
	"bytes"
	"slices"
	"strconv"
)

func isFailure(severity string) bool { return severity == "ERROR" || severity == "FATAL" }

// followed holds, as text, what may be the PIDs of the processes that have a kept
// record. Which number of a prefix is the PID is known only at the end.
type followed map[string]bool

func (f followed) add(record *Record) {
	if !record.hasPrefix {
		f[strconv.Itoa(record.PID)] = true
		return
	}
	_, _, prefix := findTime(record.prefix)
	if found := sessionID.FindStringSubmatch(prefix); found != nil {
		f[found[1]] = true
		return
	}
	// Small numbers, mostly of %l and %x, would match the times of all lines.
	const small = 100
	largest := 0
	for _, n := range columns(prefix) {
		if largest = max(largest, n); n >= small {
			f[strconv.Itoa(n)] = true
		}
	}
	f[strconv.Itoa(largest)] = true
}

func (f followed) mayHave(text []byte) bool {
	for word := range bytes.FieldsFuncSeq(text, func(c rune) bool { return (c < '0' || c > '9') && (c < 'a' || c > 'z') }) {
		if f[string(word)] {
			return true
		}
	}
	return false
}

// dropStrangers drops the failures that turn out to be of other processes.
func dropStrangers(records []Record) []Record {
	known := map[int]bool{}
	for _, r := range records {
		known[r.PID] = known[r.PID] || !r.onlyFailure
	}
	return slices.DeleteFunc(records, func(r Record) bool { return r.onlyFailure && (r.PID == 0 || !known[r.PID]) })
}
