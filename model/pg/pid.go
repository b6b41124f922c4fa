package pg

import "github.com/mc/mc/model"

// A pid is the process's ID plus one, and a hundred for each of its earlier lives.
const pidsPerLife = 100

var pidLives = 1

// FreshPids gives that many successive lives of a process different pids, after which
// they come round again. By default each life has the same, which takes the fewest
// states but lets a stale pid name the successor. Set-up only.
func FreshPids(lives int) {
	model.Require(lives >= 1, "FreshPids needs at least one life")
	pidLives = lives
}

// Pid returns the pid of p's present life, which is above 0. It is a step only after
// FreshPids.
func (p *Proc) Pid() int { return p.earlierLives*pidsPerLife + int(p.ID) + 1 }

// ProcOfPid returns the process that has this pid, or nil if it is gone or never was.
// One step.
func ProcOfPid(pid int) (p *Proc) {
	id := pid%pidsPerLife - 1
	if id < 0 || id >= maxProcs || procByID[id] == nil {
		return nil
	}
	model.Atomic(func() {
		if !procByID[id].Gone() && procByID[id].Pid() == pid {
			p = procByID[id]
		}
	})
	return p
}

func (p *Proc) retirePid() {
	if pidLives > 1 {
		p.earlierLives = (p.earlierLives + 1) % pidLives
	}
}
