Deadlock
  Found     Nothing can move, and leader is blocked.
  Model     apply
  Run       2 steps

  1  pa[0]   apply.go:30  inserts key 1
                            owner: -1 -> 0

  2  leader  apply.go:12  fills the queue of pa[1]
                            queued: 0 -> 1

Where each process stands at the end
  leader  is stuck, waiting for room in the queue
            at apply.go:13, calling shm_mq_send
  pa[0]   is blocked, waiting for the stream lock
            at apply.go:31
  pa[1]   is blocked, waiting for the row with key 1
            at apply.go:30

Wait-for graph
  leader  - - >  pa[1]   for room in the queue [invisible to the lock manager]
  pa[0]   ---->  leader  for the stream lock [seen by the lock manager]
  pa[1]   ---->  pa[0]   for the row with key 1 [seen by the lock manager]
  The waits form a cycle, but the lock manager cannot see all of it, so its deadlock detector stays
  silent.
