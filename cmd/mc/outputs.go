package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/mc/mc/internal/base/atomicfile"
)

// inputKinds holds the endings of the files that mc reads and never writes as an output.
var inputKinds = map[string]string{
	".go": "a model", ".toml": "a gate file", ".lock": "a lock file",
	".c": "C source", ".h": "C source", ".patch": "a patch", ".diff": "a patch",
}

// probeOutputs refuses, before a search is spent on them, outputs that cannot be
// written or that would replace an input or each other. Empty names are skipped.
// The input "-" is standard input, and a folder stands for its Go files.
func probeOutputs(outputs []string, inputs ...string) error {
	outputs = slices.DeleteFunc(slices.Clone(outputs), func(file string) bool { return file == "" })
	for i, file := range outputs {
		if file == "-" {
			return usagef("this output needs a file, not \"-\"")
		}
		if kind, ok := inputKinds[filepath.Ext(file)]; ok {
			return usagef("%s is named as an output, but looks like %s", file, kind)
		}
		if slices.ContainsFunc(inputs, func(input string) bool { return replaces(file, input) }) {
			return usagef("%s is an input of this command, and an output would overwrite it", file)
		}
		if slices.ContainsFunc(outputs[:i], func(earlier string) bool { return sameOutput(file, earlier) }) {
			return usagef("%s is named for two outputs", file)
		}
		if err := atomicfile.Probe(file); err != nil {
			return err
		}
	}
	return nil
}

// replaces sees through links and other spellings of a path.
func replaces(output, input string) bool {
	written, err := os.Stat(output)
	if err != nil || !written.Mode().IsRegular() {
		return false
	}
	read, err := os.Stat(input)
	if input == "-" {
		read, err = os.Stdin.Stat()
	}
	if err != nil || !read.IsDir() {
		return err == nil && os.SameFile(written, read)
	}
	entries, _ := os.ReadDir(input) // loading tells of an unreadable folder
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return filepath.Ext(entry.Name()) == ".go" && !entry.IsDir() && replaces(output, filepath.Join(input, entry.Name()))
	})
}

func sameOutput(a, b string) bool {
	if _, err := os.Stat(a); err == nil {
		return replaces(a, b)
	}
	dirA, errA := os.Stat(filepath.Dir(a))
	dirB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(dirA, dirB) && filepath.Base(a) == filepath.Base(b)
}
