// Package notes is full of narration. With every line marked "told" taken out,
// it must have the same states and transitions.
package notes

import "github.com/mc/mc/model"

type job struct{ owner, size int }

func Model() {
	var queue []*job
	var done int
	size := func() int { return len(queue) }

	for i := range 2 {
		model.Process("producer", func() {
			for round := range 2 {
				model.Note("round %d begins with %d done", round, done) // told
				j := &job{i, 1 + model.Choose(2)}
				model.Atomic(func() {
					model.Await(func() bool { return size() < 2 })
					queue = append(queue, j)
					model.Note("the queue is %v", queue) // told
				})
				model.Note("queued %v, of size %d, among %d", j, j.size, size()) // told
				_ = round
			}
		})
	}
	model.Process("consumer", func() {
		for {
			model.Waiting(func() model.Wait { return model.Wait{For: "a job"} }) // told
			model.Sleep(func() bool { return size() > 0 })
			j := queue[0]
			model.Atomic(func() { queue = queue[1:] })
			done += j.size
			model.Log("finished a job of %d", j.owner)                     // told
			model.Narrate(func() { model.Note("%d so far", j.size+done) }) // told
		}
	})
}
