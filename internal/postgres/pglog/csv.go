package pglog

import (
	"bytes"
	"encoding/csv"
	"fmt"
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
	csvHint      = 15
	csvContext   = 18
	csvStatement = 19
	csvBackend   = 23
)

// csvState follows a record across the newlines in its quoted fields.
type csvState struct {
	inQuotes bool
	// text gathers the record that began at line.
	text []byte
	line int
}

// readCSV reports whether the line is part of a csvlog record.
func (s *stream) readCSV(l *line) bool {
	c := &s.csv
	head, begins := csvHead(l.text)
	switch {
	case begins && c.inQuotes && !s.csv.inStatement():
		s.skip(&line{text: c.text}, c.line) // it was cut short
		fallthrough
	case begins && !c.inQuotes:
		s.flush()
		c.line, c.text, c.inQuotes = s.summary.Lines, c.text[:0], false
		s.noteTime(c.line, head[csvTime], l.time)
	case !c.inQuotes:
		return false
	}
	if (bytes.Count(l.text, []byte(`"`))+l.skippedQuotes)%2 == 1 {
		c.inQuotes = !c.inQuotes
	}
	if len(c.text) < maxLine {
		c.text = append(append(c.text, l.text...), '\n')
	}
	if c.inQuotes {
		return true
	}
	if c.line != s.summary.Lines {
		head, _ = csvHead(c.text)
	}
	if s.sieve(csvFormat, c.line, head[csvSeverity], head[csvMessage]) {
		s.deliverCSV()
	}
	return true
}

// inStatement is true if the open record logs a statement, in which any text may stand.
func (c *csvState) inStatement() bool {
	head, _ := csvHead(c.text)
	return statementHead.Match(head[csvMessage])
}

// csvHead splits off the columns up to the message, without their outer quotes. It
// fails unless they look like csvlog's: a stderr prefix may begin with a time and a comma too.
func csvHead(text []byte) (head [csvMessage + 1][]byte, ok bool) {
	const longestTime = len(`"2006-01-02 15:04:05.000000 +00:00",`)
	if !beginsWithDate(bytes.TrimPrefix(text, []byte(`"`))) || bytes.IndexByte(text[:min(len(text), longestTime)], ',') < 0 {
		return head, false
	}
	column, start, quoted := 0, 0, false
	for i := 0; i < len(text) && column <= csvMessage; i++ {
		if text[i] == '"' {
			quoted = !quoted
		} else if text[i] == ',' && !quoted {
			head[column], start, column = bytes.Trim(text[start:i], `"`), i+1, column+1
		}
	}
	if column == csvMessage {
		head[column] = bytes.TrimPrefix(text[start:], []byte(`"`))
	}
	// A spreadsheet makes 0 of the state 00000.
	state := head[csvSQLState]
	return head, column >= csvMessage && len(state) >= 1 && len(state) <= 5 && bytes.Count(head[csvSession], []byte(".")) == 1
}

func (s *stream) deliverCSV() {
	columns, err := csv.NewReader(bytes.NewReader(s.csv.text)).Read()
	if err != nil || len(columns) <= csvBackend {
		s.skip(&line{text: s.csv.text}, s.csv.line)
		return
	}
	pid, err := strconv.Atoi(columns[csvPID])
	if err != nil && s.damage == nil {
		s.damage = fmt.Errorf("line %d has the PID %q, as a spreadsheet may write it; give the server's own file", s.csv.line, columns[csvPID])
	}
	s.deliver(&message{
		Record: Record{
			Line: s.csv.line, PID: pid, Backend: columns[csvBackend], Severity: columns[csvSeverity],
			Message: columns[csvMessage], Detail: columns[csvDetail], Hint: columns[csvHint], Context: columns[csvContext],
		},
		statement: columns[csvStatement], stamp: columns[csvTime],
	})
}
