package main

import (
	"errors"
	"fmt"
	"os"
)

// openInput opens a file that the command line names.
func openInput(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("cannot read %s: it is a folder", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	return file, nil
}
