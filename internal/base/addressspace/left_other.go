//go:build !linux

package addressspace

// Left knows of no limit away from Linux.
func Left() (bytes int64, limited bool) { return 0, false }
