package gogen_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const driver = `package main

import (
	"encoding/json"
	"os"

	"prog"
)

func main() {
	var outputs []string
	for i := range %d {
		outputs = append(outputs, prog.Prepare(i)())
	}
	json.NewEncoder(os.Stdout).Encode(outputs)
}
`

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// compiled returns what each of source's n programs gives under the Go toolchain.
func compiled(t *testing.T, source string, n int) (outputs []string, err error) {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "go.mod", "module prog\n\ngo 1.26\n")
	write(t, dir, "prog.go", source)
	write(t, dir, "main/main.go", fmt.Sprintf(driver, n))
	// Optimising such code would take longer than everything else here.
	cmd := exec.CommandContext(t.Context(), "go", "run", "-trimpath", "-gcflags=prog=-N -l -dwarf=false", "./main")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=", "GOGC=600", "GOMAXPROCS=1")
	output, err := cmd.CombinedOutput()
	if err == nil {
		err = json.Unmarshal(output, &outputs)
	}
	if err != nil {
		return nil, fmt.Errorf("the Go toolchain: %w\n%s", err, output)
	}
	return outputs, nil
}
