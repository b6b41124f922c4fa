// Package target names one design and size of a model: for people, for a shell
// and in JSON.
package target

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
)

// Target is what a command checks.
type Target struct {
	// Ref is a built-in name or a path, as checker.Load takes it.
	Ref string
	checker.Config
	Source Source
}

// String gives "launcher original subs=2".
func (t Target) String() string {
	parts := []string{t.Ref}
	if t.Variant != "" {
		parts = append(parts, t.Variant)
	}
	return strings.Join(append(parts, Settings(t.Params)...), " ")
}

// Command is the shell command that checks the given properties of the target,
// or all of them. more holds further arguments.
func (t Target) Command(properties []string, more ...string) string {
	args := append([]string{"mc", "check", t.Ref}, t.Source.Args()...)
	if t.Variant != "" {
		args = append(args, "--variant", t.Variant)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Params)) {
		args = append(args, "-D", name+"="+t.Params[name])
	}
	for _, property := range properties {
		args = append(args, "--property", property)
	}
	return words.Shell(append(args, more...)...)
}

// Settings gives each parameter as name=value, sorted by name.
func Settings(params map[string]string) []string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		settings = append(settings, Setting(name, params[name]))
	}
	return settings
}

// Setting gives name=value, with the value in quotes if it is not one word.
func Setting(name, value string) string {
	if value == "" || strings.ContainsAny(value, " \t\r\n\"") {
		value = strconv.Quote(value)
	}
	return name + "=" + value
}

// Changed returns the parameters that do not have their default values.
func Changed(params []checker.Param) map[string]string {
	changed := map[string]string{}
	for _, param := range params {
		if param.Value != param.Default {
			changed[param.Name] = param.Value
		}
	}
	return changed
}

// Params holds parameters as JSON numbers, booleans and strings.
type Params map[string]json.RawMessage

// ParamsOf returns the values that the parameters have.
func ParamsOf(params []checker.Param) Params {
	values := Params{}
	for _, param := range params {
		values[param.Name] = JSONValue(param.Type, param.Value)
	}
	return values
}

// JSONValue converts a value as -D takes it, given its parameter's type.
func JSONValue(paramType, value string) json.RawMessage {
	if n, err := strconv.ParseInt(value, 10, 64); err == nil && paramType == "int" {
		return strconv.AppendInt(nil, n, 10)
	}
	if b, err := strconv.ParseBool(value); err == nil && paramType == "bool" {
		return strconv.AppendBool(nil, b)
	}
	quoted, _ := json.Marshal(value) // a string always encodes
	return quoted
}

// PathRef writes a path so that it cannot be taken for a built-in name or a flag.
func PathRef(path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, ".") {
		return path
	}
	return "./" + path
}
