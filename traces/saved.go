package traces

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	savedFormat  = "mc-trace"
	savedVersion = 1
	// maxSavedBytes keeps Read from filling memory when given a device or the wrong file.
	maxSavedBytes = 256 << 20
)

// savedHeader is the part of a saved trace that every version has.
type savedHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

func writeSaved(out *bytes.Buffer, t *Trace, _ Options) error {
	enc := json.NewEncoder(out)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(struct {
		savedHeader
		*Trace
	}{savedHeader{savedFormat, savedVersion}, t})
}

// Read reads a trace that was written in the format Saved. Every trace that it
// returns can be written in every format.
func Read(r io.Reader) (*Trace, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSavedBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxSavedBytes {
		return nil, fmt.Errorf("not a saved trace: it is larger than %d MiB", maxSavedBytes>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := checkHeader(data); err != nil {
		return nil, err
	}
	var t Trace
	if err := json.Unmarshal(data, &t); err != nil {
		return nil, fmt.Errorf("damaged trace: %w", placed(err, data))
	}
	if err := t.validate(); err != nil {
		return nil, fmt.Errorf("damaged trace: %w", err)
	}
	return &t, nil
}

// checkHeader runs before the rest is decoded, whose shape a later version may change.
func checkHeader(data []byte) error {
	const advice = "mc check --trace FILE.json saves one"
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("not a saved trace: it is empty")
	}
	var head struct {
		savedHeader
		Vars     json.RawMessage `json:"vars"`
		Verdicts json.RawMessage `json:"verdict"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return fmt.Errorf("not a saved trace: %w; %s", placed(err, data), advice)
	}
	switch {
	case head.Format != savedFormat && head.Vars != nil:
		return errors.New("not a saved trace but ITF, which is for other tools; " + advice)
	case head.Format != savedFormat && head.Verdicts != nil:
		return errors.New("not a saved trace but the output of --format json; " + advice)
	case head.Format != savedFormat:
		return fmt.Errorf(`not a saved trace: it lacks "format": %q; %s`, savedFormat, advice)
	case head.Version > savedVersion:
		return fmt.Errorf("the trace has version %d, and this mc reads up to version %d: use a newer mc", head.Version, savedVersion)
	case head.Version < 1:
		return errors.New(`damaged trace: "version" must be 1 or more`)
	}
	return nil
}

// placed words a JSON error by its line, and without the names of Go types.
func placed(err error, data []byte) error {
	line := func(offset int64) int {
		return 1 + bytes.Count(data[:max(0, min(offset-1, int64(len(data))))], []byte("\n"))
	}
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(e.Offset), e)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if e.Field == "" {
			return fmt.Errorf("it holds a JSON %s, not an object", e.Value)
		}
		return fmt.Errorf("line %d: unexpected %s in %q", line(e.Offset), e.Value, e.Field)
	}
	return err
}
