package harness

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mc/mc"
)

const (
	scenarioFile    = "scenarios.toml"
	scenarioVersion = 1
)

// Scenario is a size of a harness, with some faults and commands switched on.
type Scenario struct {
	Params map[string]string
	// Why says what the scenario is there to find.
	Why string
	// Large scenarios are run only on request.
	Large bool
}

// Scenarios lists those of a built-in harness, or of a user's folder. One that
// has no list has a single scenario: its default size.
func Scenarios(ref string) ([]Scenario, error) {
	name := filepath.Join(ref, scenarioFile)
	var text []byte
	var err error
	if slices.Contains(Protocols(), ref) {
		text, err = fs.ReadFile(mc.Source(), path.Join(builtinFolder, ref, scenarioFile))
	} else if text, err = os.ReadFile(name); errors.Is(err, fs.ErrNotExist) {
		return []Scenario{{Why: "The default size."}}, nil
	}
	if err != nil {
		return nil, err
	}
	var file struct {
		Version  int
		Scenario []struct {
			Params, Why string
			Large       bool
		}
	}
	if err := toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).DisallowUnknownFields().Decode(&file); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if file.Version != scenarioVersion || len(file.Scenario) == 0 {
		return nil, fmt.Errorf("%s must have version = %d, and at least one [[scenario]]", name, scenarioVersion)
	}
	var scenarios []Scenario
	for _, s := range file.Scenario {
		scenario := Scenario{Params: map[string]string{}, Why: s.Why, Large: s.Large}
		for setting := range strings.FieldsFuncSeq(s.Params, func(r rune) bool { return r == ',' }) {
			param, value, ok := strings.Cut(strings.TrimSpace(setting), "=")
			if !ok {
				return nil, fmt.Errorf("%s: %q is not name=value", name, setting)
			}
			scenario.Params[param] = value
		}
		scenarios = append(scenarios, scenario)
	}
	return scenarios, nil
}
