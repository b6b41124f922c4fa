// Package shards reads back the JSON files of a command that was run in parts.
package shards

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
)

// The schema of every command's JSON.
const schema = 1

// Label says which part of what a file is.
type Label struct {
	// Index counts from 1 to Count.
	Index, Count int
	// Whole is the same in all parts of one run, and differs between runs.
	Whole string
}

// Error is a file that is no whole shard.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("cannot merge %s: %v", e.Path, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Read decodes at least one file that tool wrote, and has label check each. missing
// names the shards that are not there. Files that do not belong together are an error.
func Read[T any](tool string, paths []string, label func(*T) (Label, error)) (parts []*T, missing string, _ error) {
	if len(paths) == 0 {
		return nil, "", errors.New("there are no shards to merge")
	}
	var first Label
	from := map[int]string{}
	for _, path := range paths {
		part, l, err := readOne(tool, path, label)
		if err != nil {
			return nil, "", &Error{path, err}
		}
		first = cmp.Or(first, l)
		switch {
		case l.Whole != first.Whole:
			return nil, "", fmt.Errorf("%s and %s come from different runs of %s: the files, models or settings differ", paths[0], path, tool)
		case l.Count != first.Count:
			return nil, "", fmt.Errorf("%s is one of %d shards, but %s is one of %d", paths[0], first.Count, path, l.Count)
		case from[l.Index] != "":
			return nil, "", fmt.Errorf("%s and %s are both shard %d/%d", from[l.Index], path, l.Index, l.Count)
		}
		from[l.Index], parts = path, append(parts, part)
	}
	return parts, nameMissing(from, first.Count), nil
}

func readOne[T any](tool, path string, label func(*T) (Label, error)) (*T, Label, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, Label{}, errors.Unwrap(err)
	}
	part := new(T)
	if err := decode(tool, text, part); err != nil {
		return nil, Label{}, err
	}
	l, err := label(part)
	if err == nil && (l.Whole == "" || l.Index < 1 || l.Index > l.Count) {
		err = fmt.Errorf("it is not the output of %s --format json", tool)
	}
	return part, l, err
}

func decode[T any](tool string, text []byte, part *T) error {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	// The schema comes first: a later one's fields are no damage.
	var header struct{ Schema int }
	err := json.Unmarshal(text, &header)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return errors.New("it is empty, so that shard did not finish; run it again")
	case header.Schema > schema:
		return fmt.Errorf("its schema %d is later than this mc reads (%d); install a newer mc", header.Schema, schema)
	case err == nil && header.Schema != schema:
		return fmt.Errorf("it is not the output of %s --format json", tool)
	case err == nil:
		err = json.Unmarshal(text, part)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mistyped.Field, "the whole"), mistyped.Value)
	}
	if err != nil {
		return fmt.Errorf("it is not the whole output of %s --format json: %w", tool, err)
	}
	return nil
}

func nameMissing(from map[int]string, count int) string {
	const mostNamed = 20
	var missing []string
	for index := 1; index <= count; index++ {
		if from[index] != "" {
			continue
		}
		if len(missing) == mostNamed {
			return strings.Join(missing, ", ") + " and more"
		}
		missing = append(missing, fmt.Sprintf("%d/%d", index, count))
	}
	return strings.Join(missing, ", ")
}
