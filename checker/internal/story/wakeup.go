package story

import (
	"fmt"
	"slices"

	"github.com/mc/mc/checker/internal/interp"
)

// lostWakeup is a flag that one process sets and the sleeper clears, unheeded.
type lostWakeup struct {
	sleeper, flag int
	// The steps that set and clear the flag.
	set, cleared int
	// news is the slot that the wakeup is about, and written the step that changes it, or -1.
	news, written int
}

// tellLostWakeup looks for a process that ends waiting on a flag which it has cleared
// itself, and such that all ends well if the flag is put back.
func (a *analysis) tellLostWakeup() bool {
	s := a.stage
	for p, held := range a.waits {
		for _, read := range held.Reads {
			cleared := a.lastChange(read.Slot, len(a.seen))
			if cleared < 0 || a.moves[cleared].Process != p {
				continue
			}
			raised := s.before[cleared].State.Slot(read.Slot)
			woken := s.with(s.end(), read.Slot, raised)
			if woken == nil {
				continue
			}
			woken.read = map[[2]int]bool{}
			if _, wakes := woken.branch(p, (*interp.Outcome).Ordinary); !wakes || !s.endsWell(woken) {
				continue
			}
			if lost := a.findWakeup(p, read.Slot, raised, woken); lost != nil {
				a.tellWakeup(lost)
				return true
			}
		}
	}
	return false
}

// findWakeup picks, of the steps that raised a flag, the one that follows the weightiest
// write which the sleeper has not read since, but reads once woken. Failing that it is the last one, if the
// sleeper never looked at the flag before clearing it.
func (a *analysis) findWakeup(sleeper, flag int, raised string, woken *take) (lost *lostWakeup) {
	isNews := func(w interp.Access, written int) bool {
		return w.Changes && w.Slot != flag && a.name(w.Slot) != "" &&
			woken.read[[2]int{sleeper, w.Slot}] && a.lastRead(sleeper, w.Slot, len(a.seen)) < written
	}
	var heaviest float32
	for set, seen := range slices.Backward(a.seen) {
		setter := a.moves[set].Process
		if setter == sleeper || find(seen.Writes, flag) == nil || a.stage.before[set+1].State.Slot(flag) != raised {
			continue
		}
		cleared := set + 1
		for cleared < len(a.seen) && a.stage.before[cleared+1].State.Slot(flag) == raised {
			cleared++
		}
		if cleared == len(a.seen) {
			continue
		}
		if lost == nil && a.lastRead(sleeper, flag, cleared+1) < set {
			lost = &lostWakeup{sleeper, flag, set, cleared, 0, -1}
		}
		for written := set; written >= 0; written-- {
			if a.moves[written].Process != setter {
				continue
			}
			if written < set && find(a.seen[written].Writes, flag) != nil {
				break // what came earlier had a wakeup of its own
			}
			for _, w := range a.seen[written].Writes {
				if isNews(w, written) && a.weights[w.Node] > heaviest {
					lost, heaviest = &lostWakeup{sleeper, flag, set, cleared, w.Slot, written}, a.weights[w.Node]
				}
			}
		}
	}
	return lost
}

// lastRead is a process's last step before end that reads a slot, or -1.
func (a *analysis) lastRead(process, slot, end int) int {
	for i := end - 1; i >= 0; i-- {
		if a.moves[i].Process == process && find(a.seen[i].Reads, slot) != nil {
			return i
		}
	}
	return -1
}

func (a *analysis) tellWakeup(l *lostWakeup) {
	sleeper, setter := a.trace.Processes[l.sleeper], a.trace.Steps[l.set].Process
	text, steps := "A lost wakeup: ", []int{l.set, l.cleared}
	if l.written < 0 {
		text += fmt.Sprintf("%s sets %s in step %d.", setter, a.name(l.flag), l.set+1)
	} else {
		news := a.name(l.news)
		if looked := a.lastRead(l.sleeper, l.news, l.written); looked >= 0 {
			text += fmt.Sprintf("%s last %s in step %d. Then ", sleeper, a.touches(looked, l.news, a.name(l.news)), looked+1)
			steps = append(steps, looked)
			a.focus(looked, l.news)
			news = "it"
		}
		text += fmt.Sprintf("%s %s in step %d, and sets %s in step %d.", setter, a.touches(l.written, l.news, news), l.written+1, a.name(l.flag), l.set+1)
		steps = append(steps, l.written)
		a.focus(l.written, l.news)
	}
	text += fmt.Sprintf(" Step %d swallows that wakeup, and %s goes to sleep without looking again. With the wakeup put back, the run ends well.", l.cleared+1, sleeper)
	a.trace.Steps[l.cleared].Swallows = &l.set
	a.point("lost-wakeup", text, steps...)
	a.focus(l.set, l.flag)
	a.focus(l.cleared, l.flag)
}
