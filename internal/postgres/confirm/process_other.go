//go:build !unix

package confirm

import (
	"errors"
	"syscall"
)

// The recipes need Unix sockets and SIGSTOP, so Run refuses other systems. This
// file lets the rest of mc build there.
const (
	supported = false

	pauseSignal  = syscall.Signal(0)
	resumeSignal = syscall.Signal(0)
)

func childAttributes(*account) *syscall.SysProcAttr { return nil }
func killGroup(int) error                           { return errors.ErrUnsupported }
func parentOf(int) (int, error)                     { return 0, errors.ErrUnsupported }
