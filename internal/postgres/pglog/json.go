package pglog

import (
	"bytes"
	"cmp"
	"encoding/json"
)

// jsonRecord has the keys of jsonlog and, where they differ, those of CloudNativePG.
type jsonRecord struct {
	Timestamp string      `json:"timestamp"`
	LogTime   string      `json:"log_time"`
	PID       json.Number `json:"pid"`
	ProcessID json.Number `json:"process_id"`
	Backend   string      `json:"backend_type"`
	Severity  string      `json:"error_severity"`
	Message   string      `json:"message"`
	Detail    string      `json:"detail"`
	Hint      string      `json:"hint"`
	Context   string      `json:"context"`
	Statement string      `json:"statement"`
	Query     string      `json:"query"`
	// Wrapped is where CloudNativePG puts all the above.
	Wrapped *jsonRecord `json:"record"`
}

// readJSON reports whether the line is JSON. Only the few wanted records are parsed in full.
func (s *stream) readJSON(l *line) bool {
	text := bytes.TrimLeft(l.text, " ")
	if !bytes.HasPrefix(text, []byte(`{"`)) && !bytes.HasPrefix(text, []byte(`[{"`)) && !bytes.HasPrefix(text, []byte(`{ "`)) {
		return false
	}
	if pod := jsonString(text, `"logging_pod":`); pod != nil && l.source == nil {
		s = s.streamOf(pod)
	}
	number := s.summary.Lines
	severity, body := jsonString(text, `"error_severity":`), jsonString(text, `"message":`)
	if severity == nil || body == nil || text[0] == '[' {
		s.readOperatorLine(l)
		return true
	}
	s.flush()
	stamp := jsonString(text, `"log_time":`)
	if stamp == nil {
		stamp = jsonString(text, `"timestamp":`)
	}
	s.noteTime(number, stamp, l.time)
	if !s.sieve(jsonFormat, number, severity, body) {
		return true
	}
	fields := &jsonRecord{}
	err := json.Unmarshal(text, fields)
	fields = cmp.Or(fields.Wrapped, fields)
	if err != nil || fields.Severity == "" {
		s.skip(l, number)
		return true
	}
	pid, _ := cmp.Or(fields.PID, fields.ProcessID).Int64()
	s.deliver(&message{
		Record: Record{
			Line: number, PID: int(pid), Backend: fields.Backend, Severity: fields.Severity,
			Message: fields.Message, Detail: fields.Detail, Hint: fields.Hint, Context: fields.Context,
		},
		statement: cmp.Or(fields.Statement, fields.Query), stamp: cmp.Or(fields.LogTime, fields.Timestamp), envelopeTime: string(l.time),
	})
	return true
}

// readOperatorLine reads what CloudNativePG passes on of the server's standard error.
func (s *stream) readOperatorLine(l *line) {
	var fields struct {
		Logger string `json:"logger"`
		Text   string `json:"msg"`
	}
	if json.Unmarshal(l.text, &fields) == nil && fields.Logger == "postgres" {
		s.readStderr(&line{text: []byte(fields.Text)})
	} else {
		s.skip(l, s.summary.Lines)
	}
}

// jsonString returns the string that follows key, with its escapes, or nil. No string
// can hold the key, since its quotes would be escaped.
func jsonString(text []byte, key string) []byte {
	_, rest, _ := bytes.Cut(text, []byte(key))
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(rest, " "), []byte(`"`))
	if !ok {
		return nil
	}
	for i := 0; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case '"':
			return rest[:i]
		}
	}
	return rest
}
