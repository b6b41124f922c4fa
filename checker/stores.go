package checker

import (
	"fmt"
	"os"
	"strings"

	"github.com/mc/mc/checker/internal/offheap"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/store"
)

var storeKinds = map[Store]store.Kind{
	StoreFast: store.Fast, StoreCompact: store.Compact, StoreDisk: store.Disk, StoreFingerprint: store.Fingerprint,
}

// warnOfStore tells, before a search that may take hours, what its store will not do.
func warnOfStore(config search.Config, options Options) {
	if options.Warn == nil || !config.Store.InFile() {
		return
	}
	var unjudged []string
	for _, p := range config.Properties {
		if property := config.Sys.Properties[p]; property.Kind.IsLiveness() {
			unjudged = append(unjudged, property.Name)
		}
	}
	if len(unjudged) > 0 {
		options.Warn(fmt.Sprintf("--store %s cannot judge liveness, so these will stay unknown: %s. Choose the others with --property.",
			options.Store, strings.Join(unjudged, ", ")))
	}
	if offheap.InMemory(os.TempDir()) {
		options.Warn(fmt.Sprintf("%s is kept in memory, so the states there will fill memory too. Set TMPDIR to a folder on a disk.", os.TempDir()))
	}
}
