//go:build unix && !linux

package confirm

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// quitWithParent has no counterpart outside Linux.
func quitWithParent(*syscall.SysProcAttr) {}

func parentOf(pid int) (int, error) {
	out, err := exec.Command("ps", "-o", "ppid=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(string(out)))
}
