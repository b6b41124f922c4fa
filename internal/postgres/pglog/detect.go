package pglog

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	sessionID   = regexp.MustCompile(`\b[0-9a-f]{8}\.([0-9a-f]{1,7})\b`)
	backendType = regexp.MustCompile(`logical replication (?:launcher|(?:apply |parallel |tablesync )?worker)|client backend|postmaster`)
	number      = regexp.MustCompile(`\b\d{1,9}\b`)
	namedPID    = regexp.MustCompile(`(?:PID|[Pp]rocess) (\d+)`)
)

// A column is a place where prefixes have a number: the nth that follows this byte.
type column struct {
	after byte
	nth   int
}

// detectPrefix finds the time, PID and process type in prefixes of unknown form.
// It drops a first line that has lost part of its prefix.
func detectPrefix(records []Record) []Record {
	for i := range records {
		if r := &records[i]; r.hasPrefix {
			r.Time, r.Zone, r.prefix = findTime(r.prefix)
			r.Backend = backendType.FindString(r.prefix)
			if found := sessionID.FindStringSubmatch(r.prefix); found != nil {
				r.PID = hexadecimal(found[1])
			}
		}
	}
	if pid, ok := pidColumn(records); ok {
		for i := range records {
			if r := &records[i]; r.hasPrefix && r.PID == 0 {
				r.PID = columns(r.prefix)[pid]
			}
		}
	}
	if len(records) > 1 && records[0].Line == 1 {
		first, second := records[0], records[1]
		if first.PID == 0 && second.PID != 0 || first.Time.IsZero() && !second.Time.IsZero() {
			return records[1:]
		}
	}
	return records
}

func columns(prefix string) map[column]int {
	values, seen := map[column]int{}, map[byte]int{}
	for _, at := range number.FindAllStringIndex(prefix, -1) {
		after := byte(' ')
		if at[0] > 0 {
			after = prefix[at[0]-1]
		}
		values[column{after, seen[after]}], _ = strconv.Atoi(prefix[at[0]:at[1]])
		seen[after]++
	}
	return values
}

// pidColumn tells %p from %l, %x and the other numbers: a PID is in every line,
// is never 0, is 1 only for a postmaster, and is often named by other messages.
func pidColumn(records []Record) (column, bool) {
	named := map[int]bool{}
	for _, r := range records {
		for _, found := range namedPID.FindAllStringSubmatch(r.Message+r.Detail, -1) {
			pid, _ := strconv.Atoi(found[1])
			named[pid] = true
		}
	}
	type evidence struct {
		lines, named, sum int
		counter           bool
	}
	all, lines := map[column]evidence{}, 0
	for _, r := range records {
		if !r.hasPrefix || r.PID != 0 {
			continue
		}
		lines++
		for c, value := range columns(r.prefix) {
			if value == 0 {
				continue
			}
			e := all[c]
			e.lines++
			e.sum += value
			if named[value] {
				e.named++
			}
			e.counter = e.counter || value == 1 && strings.HasPrefix(r.Message, "logical replication")
			all[c] = e
		}
	}
	maps.DeleteFunc(all, func(_ column, e evidence) bool { return e.counter || 2*e.lines < lines })
	if len(all) == 0 {
		return column{}, false
	}
	return slices.MaxFunc(slices.Collect(maps.Keys(all)), func(a, b column) int {
		x, y := all[a], all[b]
		return cmp.Or(cmp.Compare(x.named, y.named), cmp.Compare(x.lines, y.lines), cmp.Compare(x.sum, y.sum),
			cmp.Compare(a.after, b.after), cmp.Compare(b.nth, a.nth))
	}), true
}
