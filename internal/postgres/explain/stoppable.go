package explain

import (
	"context"
	"io"
)

// A stoppable input ends with its context, even while its source, such as an idle pipe, blocks.
type stoppable struct {
	ctx     context.Context
	source  io.Reader
	buffer  []byte
	stopped bool
}

func (s *stoppable) Read(p []byte) (int, error) {
	if s.ctx.Err() != nil {
		s.stopped = true
		return 0, io.EOF
	}
	// A read that is given up may still write, so it does not get the caller's buffer.
	if len(s.buffer) < len(p) {
		s.buffer = make([]byte, len(p))
	}
	var n int
	var err error
	done := make(chan struct{})
	go func() {
		n, err = s.source.Read(s.buffer[:len(p)])
		close(done)
	}()
	select {
	case <-done:
		return copy(p, s.buffer[:n]), err
	case <-s.ctx.Done():
		s.stopped = true
		return 0, io.EOF
	}
}
