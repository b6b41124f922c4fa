package pg

import "github.com/mc/mc/model"

// BecomeLockGroupLeader lets others join the caller's lock group. Members of a group
// do not conflict with each other, and the deadlock detector takes them for one
// process. One step.
func BecomeLockGroupLeader() {
	model.Atomic(func() {
		me := MyProc()
		model.Assert(me.group() == me, "BecomeLockGroupLeader by a member of another group")
		me.lockGroupLeader = me
	})
}

// BecomeLockGroupMember joins leader's group until the caller exits. It returns false
// if leader leads none, as after its exit. One step.
func BecomeLockGroupMember(leader *Proc) (joined bool) {
	model.Atomic(func() {
		me := MyProc()
		model.Assert(me.lockGroupLeader == nil && me != leader, "BecomeLockGroupMember by a process that is in a group")
		if joined = leader != nil && leader.lockGroupLeader == leader; joined {
			me.lockGroupLeader = leader
			model.Note("joins the lock group of %v", leader.ID)
		}
	})
	return joined
}

// group returns the process that stands for p's lock group, or p if it is in none.
func (p *Proc) group() *Proc {
	if leader := p.lockGroupLeader; leader != nil {
		return leader
	}
	return p
}

func (p *Proc) groupMembers() []*Proc {
	if p.lockGroupLeader == nil {
		return []*Proc{p}
	}
	var members []*Proc
	for _, other := range procs {
		if other.lockGroupLeader == p.lockGroupLeader {
			members = append(members, other)
		}
	}
	return members
}

// leaveLockGroup hands a leader's group to a member, since the leader's Proc will
// serve its next life. The C keeps the old PGPROC instead.
func (p *Proc) leaveLockGroup() {
	if p.lockGroupLeader == nil {
		return
	}
	p.lockGroupLeader = nil
	var heir *Proc
	for _, member := range procs {
		if member.lockGroupLeader != p {
			continue
		}
		if heir == nil {
			heir = member
		}
		member.lockGroupLeader = heir
	}
}
