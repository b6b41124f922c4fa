package checker

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mc/mc/checker/internal/search"
)

// stateFormat changes whenever saved states would mean something else: with the
// interpreter's encoding or its idea of a step, the packing or the reduction.
const stateFormat = 8

// checkpoint says what a saved search must share with the one that resumes it.
func (b *build) checkpoint(config search.Config, options Options) search.Checkpoint {
	sys := config.Sys
	identity := []search.Setting{{Name: "model", Value: b.loaded.Name}, {Name: "variant", Value: sys.Variant}}
	for _, p := range sys.Params {
		identity = append(identity, search.Setting{Name: "parameter " + p.Name, Value: p.Value})
	}
	var properties []string
	for _, p := range config.Properties {
		properties = append(properties, sys.Properties[p].Name)
	}
	// What mc carries may change between releases; that shows in the engine below.
	source := sha256.New()
	for _, file := range b.loaded.Files {
		if file.Path != "" {
			source.Write([]byte(strings.ReplaceAll(string(file.Text), "\r\n", "\n")))
		}
	}
	identity = append(identity,
		search.Setting{Name: "source digest", Value: fmt.Sprintf("%.6x", source.Sum(nil))},
		search.Setting{Name: search.PropertiesSetting, Value: strings.Join(properties, ", ")},
		search.Setting{Name: "reduction", Value: string(options.Reduce)},
		search.Setting{Name: "store", Value: string(options.Store)},
		search.Setting{Name: "coverage setting", Value: strconv.FormatBool(options.Cover)},
	)
	return search.Checkpoint{
		Path: options.Checkpoint, Resume: options.Resume, Every: cmp.Or(options.CheckpointEvery, 5*time.Minute), Identity: identity,
		Engine: fmt.Sprintf("%d/%d/%x", stateFormat, binary.NativeEndian.Uint16([]byte{1, 0}), b.program.Digest()),
	}
}
