// Package explore lets a user drive a model in the browser.
//
// Each run has an address of its own, and is shown as the ordinary trace page with some
// forms added. A form leads to another run, so the browser's Back button goes back a
// move, and the page needs no script of its own.
package explore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
	"github.com/mc/mc/traces"
)

// mostRuns is how many runs are kept to go back to, besides the first.
const mostRuns = 200

// Server holds the runs of one model.
type Server struct {
	// patience limits each search.
	patience time.Duration
	sources  map[string][]string

	mu   sync.Mutex
	runs map[int]*checker.Walk
	last int
}

// New returns a server whose first page shows a walk of a model.
func New(model *checker.Model, first *checker.Walk, patience time.Duration) *Server {
	s := &Server{patience: patience, sources: map[string][]string{}, runs: map[int]*checker.Walk{0: first}}
	for _, file := range model.Files() {
		s.sources[file.Name] = strings.Split(string(file.Text), "\n")
	}
	return s
}

// Serve answers on a free loopback port, which it reports, until the context ends.
func (s *Server) Serve(ctx context.Context, report func(url string)) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: s.handler(listener.Addr().(*net.TCPAddr).Port), ReadHeaderTimeout: 30 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve says how it ended
	report("http://" + listener.Addr().String() + "/")
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) handler(port int) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.withRun(s.show))
	mux.HandleFunc("GET /run/{run}", s.withRun(s.show))
	mux.HandleFunc("GET /run/{run}/{file}", s.withRun(save))
	mux.HandleFunc("POST /run/{run}", s.withRun(s.move))
	return ownPageOnly(port, http.NewCrossOriginProtection().Handler(mux))
}

// ownPageOnly refuses a request under another host's name, which is how a foreign site
// would reach a loopback port, and any that another origin makes.
func ownPageOnly(port int, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ownHost := r.Host == fmt.Sprintf("127.0.0.1:%d", port) || r.Host == fmt.Sprintf("localhost:%d", port)
		if origin := r.Header.Get("Origin"); !ownHost || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "mc explore answers only its own page, at the address that it printed.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'; form-action 'self'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		next.ServeHTTP(w, r)
	})
}

// run is a walk and its number.
type run struct {
	*checker.Walk
	number int
}

func (s *Server) withRun(serve func(http.ResponseWriter, *http.Request, run)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		number, err := strconv.Atoi(cmp.Or(r.PathValue("run"), "0"))
		s.mu.Lock()
		walk := s.runs[number]
		s.mu.Unlock()
		if err != nil || walk == nil {
			http.Error(w, fmt.Sprintf("There is no such run. Only the first and the last %d are kept.", mostRuns), http.StatusNotFound)
			return
		}
		serve(w, r, run{walk, number})
	}
}

func (s *Server) show(w http.ResponseWriter, _ *http.Request, at run) {
	page, err := s.page(at)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(page) // a browser that has gone needs no answer
}

// save sends the run in the format that the asked-for name ends in. No file is read.
func save(w http.ResponseWriter, r *http.Request, at run) {
	name := r.PathValue("file")
	format, err := traces.FormatOf(name)
	if err != nil || !slices.Contains(savedNames, name) {
		http.NotFound(w, r)
		return
	}
	var file bytes.Buffer
	if err := traces.Write(&file, at.Trace, format, traces.Options{}); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", "attachment; filename="+name)
	_, _ = file.WriteTo(w)
}

// move carries out a form. What goes wrong is told on the page of the same run.
func (s *Server) move(w http.ResponseWriter, r *http.Request, from run) {
	const longestForm = 1 << 12
	r.Body = http.MaxBytesReader(w, r.Body, longestForm)
	next, err := s.carryOut(r, from)
	if err != nil {
		same := *from.Walk
		same.Remark, next = words.Capitalize(err.Error())+".", &same
	}
	s.mu.Lock()
	s.last++
	number := s.last
	s.runs[number] = next
	if number > mostRuns {
		delete(s.runs, number-mostRuns)
	}
	s.mu.Unlock()
	http.Redirect(w, r, fmt.Sprintf("/run/%d#drive", number), http.StatusSeeOther)
}

func (s *Server) carryOut(r *http.Request, from run) (*checker.Walk, error) {
	if err := r.ParseForm(); err != nil {
		return nil, err
	}
	for field, act := range map[string]func(context.Context, int) (*checker.Walk, error){"take": from.Take, "rewind": from.Rewind} {
		if !r.PostForm.Has(field) {
			continue
		}
		n, err := strconv.Atoi(r.PostForm.Get(field))
		if err != nil {
			return nil, fmt.Errorf("%q is not the number of a step", r.PostForm.Get(field))
		}
		return act(r.Context(), n)
	}
	if !r.PostForm.Has("seek") {
		return nil, errors.New("the form asks for nothing")
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.patience)
	defer cancel()
	return from.Seek(ctx, strings.TrimSpace(r.PostForm.Get("seek")))
}
