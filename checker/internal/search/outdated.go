package search

import (
	"bufio"
	"encoding/gob"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// A saved state names the instruction at which each process stands, so it means
// something only under the compiled form that it was made with. A checkpoint from a
// release that compiled the model otherwise is outdated: it still says which search
// it is, and how far that had got, but none of its states can be trusted.

// PropertiesSetting names the setting that lists the checked properties.
const PropertiesSetting = "list of properties"

// extent is the part of a snapshot that every version has had.
type extent struct {
	States int
	Ledger struct{ Levels []int }
}

// migrate takes over an outdated checkpoint, and returns what the user must be told.
func (c Checkpoint) migrate(header checkpointHeader, snapshot *bufio.Reader) (remark string, err error) {
	header.Identity = slices.DeleteFunc(slices.Clone(header.Identity), c.checksAllOf)
	if err := c.matches(header); err != nil {
		return "", err
	}
	var saved extent
	if gob.NewDecoder(snapshot).Decode(&saved) != nil {
		return "", errDamaged
	}
	return fmt.Sprintf("checkpoint %s is from a release of mc that encodes this model's states differently, so its %s states, to depth %d, are searched again",
		c.Resume, humanize.Comma(int64(saved.States)), max(0, len(saved.Ledger.Levels)-2)), nil
}

// checksAllOf reports whether a setting lists only properties that this search checks.
// A built-in model may have gained some since.
func (c Checkpoint) checksAllOf(theirs Setting) bool {
	i := slices.IndexFunc(c.Identity, func(s Setting) bool { return s.Name == PropertiesSetting })
	if theirs.Name != PropertiesSetting || i < 0 {
		return false
	}
	ours := strings.Split(c.Identity[i].Value, ", ")
	return !slices.ContainsFunc(strings.Split(theirs.Value, ", "), func(name string) bool { return !slices.Contains(ours, name) })
}
