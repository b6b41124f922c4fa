no-lost-wakeup is violated
  Expected  At rest, every subscription has a
            worker.
  Found     After step 13 nothing but a timer can
            move, and the condition is false.
  Model     wakeup, variant original, subs=2
            log="k1 c1"
  Run       13 steps

    1  launcher   wakeup.go:10
                  launcher.c:ApplyLauncherMain
         [timer fires] pg.WaitLatch(latch)
  2-3  launcher   ... 2 steps with no change
    4  launcher   wakeup.go:6
                  launcher.c:ApplyLauncherMain
         starts a worker for sub0, and waits until
         that worker has attached to its slot
           slot.state: free -> starting

  5-6  worker[0]  ... 2 steps beside the point,
                  changing beats

    7  backend    wakeup.go:15
         [optional] CREATE SUBSCRIPTION sub1
         commits
           wanted: 1 -> 2
           log: statement: COMMIT
    8  backend    wakeup.go:16
         pg.SetLatch(latch)
           latch.isSet: false -> true

    9  worker[0]  wakeup.go:20
         attaches
           slot.name: "" -> "sub0"
           slot.state: starting -> attached

   10  launcher   wakeup.go:7
                  launcher.c:WaitForReplicationWor
                  kerAttach
         [woken by step 8] pg.WaitLatch(latch)
   11  launcher   wakeup.go:8
                  launcher.c:WaitForReplicationWor
                  kerAttach
         resets its latch, and with it the
         backend's wakeup
           latch.isSet: true -> false
   12  launcher   wakeup.go:9
                  launcher.c:ApplyLauncherMain
         LWLockRelease()
   13  launcher   wakeup.go:5
                  launcher.c:ApplyLauncherMain
         [chose 1] if wanted > started { //
         anything new?
           seen[0]: (none) -> 7

Where each process stands at the end
  launcher   naps, waiting for its latch
               at wakeup.go:10 in launcher,
               calling WaitLatch
  backend    has an optional step, which it need
             never take
               at wakeup.go:15
  worker[0]  has finished
  worker[1]  sleeps
               at wakeup.go:19 in worker

--verbose shows the folded steps.
