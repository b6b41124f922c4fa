package pglog

import (
	"bytes"
	"encoding/csv"
	"strconv"
)

// The columns of csvlog that are read.
const (
	csvTime      = 0
	csvPID       = 3
	csvSession   = 5
	csvSeverity  = 11
	csvSQLState  = 12
	csvMessage   = 13
	csvDetail    = 14
	csvContext   = 18
	csvBackend   = 23
	csvMinFields = csvBackend + 1
)

// csvState follows a record across the newlines in its quoted fields. Only the
// few wanted records are parsed in full.
type csvState struct {
	inQuotes bool
	// text gathers the record that began at line, if it is wanted.
	text   []byte
	wanted bool
	line   int
}

// readCSV reports whether the line is part of a csvlog record.
func (r *reader) readCSV(l *lines) bool {
	s := &r.csv
	if !s.inQuotes {
		head, ok := csvHead(l.text)
		if !ok {
			return false
		}
		r.flushStderr()
		s.line, s.text = r.log.Lines, s.text[:0]
		s.wanted = r.count("csvlog", s.line, head[csvTime], head[csvPID], head[csvSeverity], bytes.TrimPrefix(head[csvMessage], []byte(`"`)))
	}
	if (bytes.Count(l.text, []byte(`"`))+l.skippedQuotes)%2 == 1 {
		s.inQuotes = !s.inQuotes
	}
	if s.wanted && len(s.text) < maxLine {
		s.text = append(append(s.text, l.text...), '\n')
	}
	if s.wanted && !s.inQuotes {
		r.keepCSV()
	}
	return true
}

// csvHead splits off the columns before the message, and gives the rest of the
// line as the message. It fails unless they look like csvlog's: a stderr prefix
// may begin with a time and a comma too.
func csvHead(line []byte) (head [csvMessage + 1][]byte, ok bool) {
	const millisecondsEnd = len("2006-01-02 15:04:05.000")
	if len(line) <= millisecondsEnd || line[4] != '-' || line[millisecondsEnd-4] != '.' {
		return head, false
	}
	zoneAndRest := line[millisecondsEnd:]
	if !bytes.Contains(zoneAndRest[:min(len(zoneAndRest), 10)], []byte(",")) {
		return head, false
	}
	column, start, quoted := 0, 0, false
	for i, c := range line {
		if c == '"' {
			quoted = !quoted
		} else if c == ',' && !quoted {
			head[column], start = line[start:i], i+1
			if column++; column == csvMessage {
				head[column] = line[start:]
				return head, len(head[csvSQLState]) == 5 && bytes.Count(head[csvSession], []byte(".")) == 1
			}
		}
	}
	return head, false
}

func (r *reader) keepCSV() {
	columns, err := csv.NewReader(bytes.NewReader(r.csv.text)).Read()
	if err != nil || len(columns) < csvMinFields {
		return // cut short
	}
	record := Record{
		Line: r.csv.line, Backend: columns[csvBackend], Severity: columns[csvSeverity],
		Message: columns[csvMessage], Detail: columns[csvDetail], Context: columns[csvContext],
	}
	record.PID, _ = strconv.Atoi(columns[csvPID])
	record.Time, record.Zone, _ = findTime(columns[csvTime])
	r.keep(record)
}
