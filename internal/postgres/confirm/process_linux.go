package confirm

import (
	"bytes"
	"fmt"
	"os"
	"syscall"
)

// quitWithParent ends a server even if mc is killed outright.
func quitWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGQUIT }

func parentOf(pid int) (parent int, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	var state string
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	_, err = fmt.Sscan(string(afterName), &state, &parent)
	return parent, err
}
