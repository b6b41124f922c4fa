// Command verdicts fills the tables in docs/protocols from mc.toml. Run it at the
// top of the repository:
//
//	go run ./internal/dev/verdicts
package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/mc/mc/internal/base/atomicfile"
	"github.com/mc/mc/internal/tools/gate"
)

func main() {
	if err := rewrite("."); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func rewrite(root string) error {
	stale, err := stalePages(root)
	if err != nil {
		return err
	}
	for page, text := range stale {
		err := atomicfile.Write(page, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

var marked = regexp.MustCompile(`(?s)(<!-- verdicts: (\S+) -->).*?(<!-- /verdicts -->)`)

// stalePages returns the right text of each page whose table differs from mc.toml.
func stalePages(root string) (map[string]string, error) {
	file, err := gate.Read(filepath.Join(root, gate.DefaultFile))
	if err != nil {
		return nil, err
	}
	pages, err := filepath.Glob(filepath.Join(root, "docs", "protocols", "*.md"))
	if err != nil {
		return nil, err
	}
	stale := map[string]string{}
	for _, page := range pages {
		old, err := os.ReadFile(page)
		if err != nil {
			return nil, err
		}
		text, err := fill(string(old), file.Checks)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", page, err)
		}
		if text != string(old) {
			stale[page] = text
		}
	}
	return stale, nil
}

func fill(page string, checks []gate.Check) (text string, err error) {
	text = marked.ReplaceAllStringFunc(page, func(block string) string {
		parts := marked.FindStringSubmatch(block)
		rows, rowsErr := rowsOf(parts[2], checks)
		if rowsErr != nil {
			err = rowsErr
			return block
		}
		return parts[1] + "\n" + table(rows) + parts[3]
	})
	return text, err
}
