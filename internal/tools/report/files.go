package report

import (
	"io"

	"github.com/mc/mc/internal/base/atomicfile"
	"github.com/mc/mc/traces"
)

// SaveTrace writes a run as the page stem.html, which it returns, and as stem.json for mc replay.
func SaveTrace(stem string, trace *traces.Trace) (page string, _ error) {
	for ending, format := range map[string]traces.Format{".html": traces.HTML, ".json": traces.Saved} {
		err := atomicfile.Write(stem+ending, func(w io.Writer) error { return traces.Write(w, trace, format, traces.Options{}) })
		if err != nil {
			return "", err
		}
	}
	return stem + ".html", nil
}
