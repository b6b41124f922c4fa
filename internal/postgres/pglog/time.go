package pglog

import (
	"regexp"
	"strconv"
	"time"
)

const (
	datePattern  = `(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(\.\d{3})?(?: ([A-Z][A-Za-z]?[A-Z]{1,3}\b|[+-]\d\d(?::?\d\d)?))?`
	epochPattern = `(\d{10})\.(\d{3})`
)

var stamp = regexp.MustCompile(datePattern + `|\b` + epochPattern + `\b`)

// findTime finds the time of %m, %t or %n in text, and returns the text without
// its times. Of several it takes the latest, since %s, when the process began,
// looks like %t.
func findTime(text string) (latest time.Time, zone, rest string) {
	for _, found := range stamp.FindAllStringSubmatch(text, -1) {
		// A date that does not exist parses as the zero time, which is never the latest.
		at, _ := time.Parse(time.DateTime, found[1]+found[2])
		if found[4] != "" {
			milliseconds, _ := strconv.ParseInt(found[4]+found[5], 10, 64)
			at = time.UnixMilli(milliseconds).UTC()
		}
		if at.After(latest) {
			latest, zone = at, found[3]
		}
	}
	return latest, zone, stamp.ReplaceAllString(text, " ")
}
