// Package requests is built on pointers, with no thought for the checker. A client
// allocates a request and queues it for a server. Both hold it while it is served, and
// the client may cancel it at any time.
package requests

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

type request struct {
	left            int
	cancelled, done bool
}

type server struct {
	queue []*request
}

var servers []*server

func when(ok bool) { model.Sleep(func() bool { return ok }) }

func submit(most int) (r *request) {
	model.Atomic(func() {
		r = &request{left: 1 + model.Choose(most)}
		s := servers[model.Choose(len(servers))]
		s.queue = append(s.queue, r)
	})
	return r
}

// wait reports whether the request is over, or else cancels it.
func (r *request) wait() (over bool) {
	model.Atomic(func() {
		if over = r.done; !over {
			when(!r.cancelled)
			r.cancelled = true
		}
		model.Assert(r.cancelled || r.left == 0, "a request ends only when it is served or cancelled")
	})
	return over
}

func (s *server) take() (r *request) {
	model.Atomic(func() {
		when(len(s.queue) > 0)
		r, s.queue = s.queue[0], s.queue[1:]
	})
	return r
}

// work reports whether the request is over, or else does a part of it.
func (r *request) work() (over bool) {
	model.Atomic(func() {
		if over = r.cancelled || r.left == 0; over {
			r.done = true
		} else {
			r.left--
		}
	})
	return over
}

// Model declares the clients and the servers.
func Model() {
	most := model.Int("parts", 2, "the most parts of a request")
	for range model.Int("clients", 4, "clients") {
		model.Process("client", func() {
			for {
				for r := submit(most); !r.wait(); {
				}
			}
		})
	}
	for range model.Int("servers", 2, "servers") {
		s := &server{queue: []*request{}}
		servers = append(servers, s)
		model.Process("server", func() {
			for {
				for r := s.take(); !r.work(); {
				}
			}
		})
	}
	properties.Always("queued-are-open", func() bool {
		for _, s := range servers {
			for _, r := range s.queue {
				if r.done {
					return false
				}
			}
		}
		return true
	})
}
