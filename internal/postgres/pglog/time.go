package pglog

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	datePattern  = `(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d+)?)(?: ?([A-Z][A-Za-z]?[A-Z]{1,3}\b|Z\b|[+-]\d\d(?::?\d\d)?\b))?`
	epochPattern = `(\d{10})\.(\d{3})`
)

var stamp = regexp.MustCompile(datePattern + `|\b` + epochPattern + `\b`)

// findTime finds the time of %m, %t or %n in text, as a wall clock shows it. Of several
// it takes the latest, since %s, when the process began, looks like %t.
func findTime(text string) (latest time.Time, zone string) {
	if wall, zone, _, ok := cutUsualTime(text); ok {
		// Only this layout has a fast parser.
		latest, _ = time.Parse(time.RFC3339, wall[:10]+"T"+wall[11:]+"Z")
		return latest, zone
	}
	for _, found := range stamp.FindAllStringSubmatch(text, -1) {
		// A date that does not exist parses as the zero time, which is never the latest.
		at, _ := time.Parse(time.DateTime, found[1]+" "+found[2])
		if found[4] != "" {
			milliseconds, _ := strconv.ParseInt(found[4]+found[5], 10, 64)
			at, found[3] = time.UnixMilli(milliseconds).UTC(), "UTC"
		}
		if at.After(latest) {
			latest, zone = at, found[3]
		}
	}
	return latest, zone
}

func withoutTimes(text string) string {
	if _, _, rest, ok := cutUsualTime(text); ok {
		return " " + rest
	}
	return stamp.ReplaceAllLiteralString(text, " ")
}

// cutUsualTime spares the expression for a text that begins with "%m " and has no other time.
func cutUsualTime(text string) (wall, zone, rest string, ok bool) {
	const n = len("2006-01-02 15:04:05.000")
	if len(text) <= n || text[4] != '-' || text[10] != ' ' || text[n-4] != '.' || text[n] != ' ' {
		return "", "", "", false
	}
	zone, rest, _ = strings.Cut(text[n+1:], " ")
	_, ok = zoneOffsets[zone]
	return text[:n], zone, rest, ok && !strings.ContainsAny(rest, "-.")
}

// findEnvelopeTime also reads syslog's time, which has no year and is given year 4, a leap year.
func findEnvelopeTime(text string) (wall time.Time, zone string) {
	if at, err := time.Parse(time.Stamp, text); err == nil {
		return at.AddDate(4, 0, 0), ""
	}
	return findTime(text)
}

// zoneOffsets has, in minutes, the abbreviations that stand for one offset only.
var zoneOffsets = map[string]int{
	"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 60, "BST": 60, "CET": 60, "CEST": 120, "MET": 60, "MEST": 120, "EET": 120, "EEST": 180,
	"MSK": 180, "SAST": 120, "WAT": 60, "CAT": 120, "EAT": 180, "IDT": 180, "PKT": 300, "WIB": 420, "HKT": 480, "JST": 540, "KST": 540,
	"AWST": 480, "ACST": 570, "ACDT": 630, "AEST": 600, "AEDT": 660, "NZST": 720, "NZDT": 780,
	"NST": -210, "NDT": -150, "AST": -240, "ADT": -180, "EST": -300, "EDT": -240, "MST": -420, "MDT": -360, "PDT": -420,
	"AKST": -540, "AKDT": -480, "HST": -600, "HDT": -540,
}

// summerZones has the summer time of the zones of which one name has several meanings.
var summerZones = map[string]string{"CST": "CDT", "PST": "PDT", "IST": "IDT", "GMT": "IST"}

func zoneOffset(zone string) (minutes int, known bool) {
	for _, layout := range []string{"-07", "-0700", "-07:00"} {
		if !strings.ContainsAny(zone, "+-") {
			break
		}
		if at, err := time.Parse(layout, zone); err == nil {
			_, seconds := at.Zone()
			return seconds / 60, true
		}
	}
	minutes, known = zoneOffsets[zone]
	return minutes, known
}

// A clock turns a stream's wall times into times that can be subtracted across a change of zone.
type clock struct {
	zone     string
	minutes  int
	location *time.Location
}

// read reports false if the zone has changed, and it is not known by how much.
func (c *clock) read(wall time.Time, zone string) (_ time.Time, known bool) {
	if wall.IsZero() {
		return wall, true
	}
	known = true
	if c.location == nil || zone != c.zone && zone != "" {
		from, knowsOld := zoneOffset(c.zone)
		to, knowsNew := zoneOffset(zone)
		switch {
		case c.zone == "":
			c.minutes = to
		case summerZones[c.zone] == zone:
			c.minutes += 60
		case summerZones[zone] == c.zone:
			c.minutes -= 60
		case knowsOld && knowsNew:
			c.minutes += to - from
		default:
			known = false
		}
		c.zone, c.location = zone, time.FixedZone(zone, 60*c.minutes)
	}
	return wall.Add(-time.Duration(c.minutes) * time.Minute).In(c.location), known
}
