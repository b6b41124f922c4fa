stop-terminates is violated
  Model     retry
  Run       9 steps, then a cycle of 6 steps

    1-9  worker  ... 9 steps with no change

  === The cycle: worker and poller go round for ever ===

  10-11  worker  ... 2 steps with no change
     12  worker  retry.go:4  starts
                               up: false -> true

     13  poller  retry.go:7  in poll
     14  poller  retry.go:8  in poll

     15  worker  retry.go:5  fails
                               up: true -> false

  === Back to step 10, in the same state ===

Who goes round, and why the others do not move
  worker   goes round the cycle
  poller   goes round the cycle
  stopper  is blocked, waiting for the worker to exit
             at retry.go:9
  starved  could move here, but not all the way round the cycle, so it may never get its turn
             at retry.go:11
  user     has an optional step, which it need never take
             at retry.go:14

Wait-for graph
  stopper  - - >  worker  for the worker to exit [invisible to the lock manager]

--verbose shows the folded steps.
