// Package election is leader election in the manner of Raft, written with no thought
// for the checker: the network is one map of messages, a node counts its votes in
// another, and picks any message that is addressed to it.
package election

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

type message struct {
	kind           string
	from, to, term int
}

type node struct {
	id, term, votedFor int
	role               string
	votes              map[int]bool
}

const nobody = -1

var (
	nodes    []*node
	network  = map[message]bool{}
	lastTerm int
)

func when(ok bool) { model.Sleep(func() bool { return ok }) }

func (p *node) broadcast(kind string) {
	for _, q := range nodes {
		if q != p {
			network[message{kind, p.id, q.id, p.term}] = true
		}
	}
}

func (p *node) enter(term int, role string, votedFor int) {
	p.term, p.role, p.votedFor = term, role, votedFor
	clear(p.votes)
}

func (p *node) timeOut() {
	when(p.role != "leader" && p.term < lastTerm)
	p.enter(p.term+1, "candidate", p.id)
	p.votes[p.id] = true
	p.broadcast("ask")
}

func (p *node) receive() {
	var inbox []message
	for m := range network {
		if m.to == p.id {
			inbox = append(inbox, m)
		}
	}
	when(len(inbox) > 0)
	m := inbox[model.Choose(len(inbox))]
	delete(network, m)
	if m.term > p.term {
		p.enter(m.term, "follower", nobody)
	}
	switch {
	case m.term < p.term:
	case m.kind == "ask" && p.votedFor == nobody:
		p.votedFor = m.from
		network[message{"grant", p.id, m.from, p.term}] = true
	case m.kind == "grant" && p.role == "candidate":
		p.votes[m.from] = true
		if 2*len(p.votes) > len(nodes) {
			p.role = "leader"
			p.broadcast("lead")
		}
	case m.kind == "lead":
		p.role = "follower"
	}
}

// Model declares the nodes.
func Model() {
	n := model.Int("n", 3, "nodes")
	lastTerm = model.Int("terms", 2, "the last term")
	for id := range n {
		p := &node{id: id, votedFor: nobody, role: "follower", votes: map[int]bool{}}
		nodes = append(nodes, p)
		model.Process("node", func() {
			for {
				model.Atomic(func() {
					if model.Choose(2) == 0 {
						p.timeOut()
					} else {
						p.receive()
					}
				})
			}
		})
	}
	properties.Always("one-leader", func() bool {
		led := map[int]bool{}
		for _, p := range nodes {
			if p.role == "leader" {
				if led[p.term] {
					return false
				}
				led[p.term] = true
			}
		}
		return true
	})
	properties.Always("no-message-from-the-future", func() bool {
		for m := range network {
			if m.term > nodes[m.from].term {
				return false
			}
		}
		return true
	})
}
