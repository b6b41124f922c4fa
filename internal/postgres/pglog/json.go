package pglog

import (
	"bytes"
	"encoding/json"
)

// readJSON reports whether the line is a jsonlog record. Only the few wanted
// records are parsed in full.
func (r *reader) readJSON(line []byte) bool {
	if len(line) == 0 || line[0] != '{' {
		return false
	}
	severity, message := jsonValue(line, `"error_severity":`), jsonValue(line, `"message":`)
	if severity == nil || message == nil {
		return false
	}
	r.flushStderr()
	stamp, _, _ := bytes.Cut(jsonValue(line, `"timestamp":`), []byte(`"`))
	severity, _, _ = bytes.Cut(severity, []byte(`"`))
	_, pid, _ := bytes.Cut(line, []byte(`"pid":`))
	pid, _, _ = bytes.Cut(pid, []byte(","))
	if !r.count("jsonlog", r.log.Lines, stamp, pid, severity, message) {
		return true
	}
	var fields struct {
		PID     int    `json:"pid"`
		Backend string `json:"backend_type"`
		Message string `json:"message"`
		Detail  string `json:"detail"`
		Context string `json:"context"`
	}
	if json.Unmarshal(line, &fields) != nil {
		return true // cut short
	}
	record := Record{
		Line: r.log.Lines, PID: fields.PID, Backend: fields.Backend, Severity: string(severity),
		Message: fields.Message, Detail: fields.Detail, Context: fields.Context,
	}
	record.Time, record.Zone, _ = findTime(string(stamp))
	r.keep(record)
	return true
}

// jsonValue returns the line from just inside the string that follows key. No
// string can hold the key, since its quotes would be escaped.
func jsonValue(line []byte, key string) []byte {
	_, rest, _ := bytes.Cut(line, []byte(key))
	if rest, ok := bytes.CutPrefix(bytes.TrimLeft(rest, " "), []byte(`"`)); ok {
		return rest
	}
	return nil
}
