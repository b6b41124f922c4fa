package explore_test

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/tools/explore"
	"github.com/mc/mc/traces"
)

// visitor is a browser without scripts.
type visitor struct {
	*testing.T
	model    *checker.Model
	home     string
	at, page string
}

func visit(t *testing.T, from *traces.Trace) *visitor {
	t.Helper()
	model, err := checker.Load("testdata/bell.go")
	if err != nil {
		t.Fatal(err)
	}
	first, err := model.Walk(t.Context(), checker.Config{}, from)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	address, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		ended <- explore.New(model, first, time.Minute).Serve(ctx, func(url string) { address <- url })
	}()
	t.Cleanup(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	v := &visitor{T: t, model: model, home: <-address}
	v.send(http.MethodGet, v.home, nil, nil)
	return v
}

func (v *visitor) send(method, address string, form url.Values, edit func(*http.Request)) int {
	v.Helper()
	request, err := http.NewRequestWithContext(v.Context(), method, address, strings.NewReader(form.Encode()))
	if err != nil {
		v.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if edit != nil {
		edit(request)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		v.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		v.Fatal(err)
	}
	v.page, v.at = string(body), v.home+"run/0"
	if path := response.Request.URL.Path; path != "/" {
		v.at = v.home + path[1:]
	}
	return response.StatusCode
}

func (v *visitor) submit(field, value string, wanted ...string) {
	v.Helper()
	v.send(http.MethodPost, v.at, url.Values{field: {value}}, nil)
	v.sees(wanted...)
}

func (v *visitor) sees(wanted ...string) {
	v.Helper()
	for _, want := range wanted {
		if !strings.Contains(v.page, want) {
			v.Fatalf("%s lacks %q:\n%s", v.at, want, v.page[max(0, strings.Index(v.page, "<body")):])
		}
	}
}

func TestDrivingToAViolationAndBack(t *testing.T) {
	v := visit(t, nil)
	v.sees("Take a step", `value="1"><span><b>&lt;i&gt;worker</b> if work {`, "its condition is true")
	v.submit("take", "1", `id="step-1"`)
	v.submit("take", "0", "work: false → true")
	v.submit("take", "0")
	v.submit("take", "0")
	v.submit("take", "0", "heard is violated", "A lost wakeup", "It waits on", "latch = false", "rounds = 1")

	violating := v.at
	v.send(http.MethodGet, violating+"/run.json", nil, nil)
	saved, err := traces.Read(strings.NewReader(v.page))
	if err != nil {
		t.Fatal(err)
	}
	if replay, err := v.model.Replay(t.Context(), saved, checker.Config{}); err != nil || !replay.Violated {
		t.Errorf("the saved run does not replay: %v", err)
	}

	v = visit(t, saved)
	v.sees("heard is violated", `id="step-5"`)
	v.submit("rewind", "2", "A run of bell", `id="step-2"`)
	if strings.Contains(v.page, `id="step-3"`) {
		t.Error("the later steps are still there")
	}
}

func TestAskingFromHere(t *testing.T) {
	v := visit(t, nil)
	v.submit("seek", "", "heard is violated")
	v.submit("rewind", "1")
	v.submit("seek", "bell.go:19", "work: <span class=\"faint\">true &rarr;</span> <b>false</b>")
	v.submit("seek", "", "No run from here violates a safety property")
	v.submit("seek", "bell.go:12", "No run from here reaches bell.go:12")
	v.submit("rewind", "1")
	v.submit("seek", "", "heard is violated")
	v.submit("rewind", "1")
	v.submit("seek", "rings", "latch: <span class=\"faint\">false &rarr;</span> <b>true</b>")
	v.submit("seek", "<script>", "Unknown Sometimes property &#34;&lt;script&gt;&#34;")
	v.submit("take", "99", "There is no next step number 99")
	v.submit("rewind", "x", "is not the number of a step")
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	v := visit(t, nil)
	if !strings.HasPrefix(v.home, "http://127.0.0.1:") {
		t.Errorf("it listens at %s", v.home)
	}
	for name, edit := range map[string]func(*http.Request){
		"host":   func(r *http.Request) { r.Host = "example.invalid" },
		"origin": func(r *http.Request) { r.Header.Set("Origin", "http://example.invalid") },
	} {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if status := v.send(method, v.home+"run/0", url.Values{"take": {"0"}}, edit); status != http.StatusForbidden {
				t.Errorf("%s with another %s: %d", method, name, status)
			}
		}
	}
	for _, path := range []string{"testdata/bell.go", "run/0/explore.go", "run/0/other.json", "run/1", "run/x"} {
		if status := v.send(http.MethodGet, v.home+path, nil, nil); status != http.StatusNotFound {
			t.Errorf("%s: %d", path, status)
		}
	}
}
