//go:build unix

package confirm

import "syscall"

const (
	supported = true

	pauseSignal  = syscall.SIGSTOP
	resumeSignal = syscall.SIGCONT
)

// childAttributes puts a child in a group of its own: Ctrl-C then reaches only
// mc, which takes the servers down in order.
func childAttributes(a *account) *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{Setpgid: true}
	if a != nil {
		attr.Credential = &syscall.Credential{Uid: uint32(a.uid), Gid: uint32(a.gid)}
	}
	quitWithParent(attr)
	return attr
}

func killGroup(leader int) error { return syscall.Kill(-leader, syscall.SIGKILL) }
