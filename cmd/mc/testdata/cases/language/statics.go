// Each life of each process has its own statics, which take no steps, and which
// leave no mark on the state once they are as they were.
//
// want: --variant own => exit=0 states=4
// want: --variant put-back => exit=0 states=1
// want: --variant pointers => exit=0 states=9
// want: --variant new-life => exit=0
// want: --variant restart => exit=0
// want: --variant interrupt => exit=0
// want: --variant undone => exit=0
// want: --variant condition-writes => exit=2 says="the static count is written in a condition"
// want: --variant grows => exit=3 says="list.next of process p keeps growing"
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

type node struct {
	next  *node
	count *int
	hook  func() int
	tag   any
}

func Model() {
	count := model.NewStatic("count", 1)
	*count.Get() = 5
	list := model.NewStatic("list", node{count: count.Get(), tag: "first"})
	properties.Always("initial", func() bool { return *count.Get() == 5 })
	step := func() { model.Choose(1) }
	is := func(n int) { model.Assert(*count.Get() == n, "another count") }

	switch model.Variant("own", "put-back", "pointers", "new-life", "restart", "interrupt", "undone", "condition-writes", "grows") {
	case "own":
		for i := range 2 {
			model.Process("p", func() {
				is(5)
				*count.Get() = i
				model.Await(func() bool { return *count.Get() == i })
				is(i)
			})
		}
	case "put-back":
		model.Process("p", func() {
			for {
				step()
				*count.Get()++
				*count.Get()--
				list.Get().tag = "first"
			}
		})
	case "pointers":
		for i := range 2 {
			model.Process("p", func() {
				l := list.Get()
				l.next = &node{next: l, hook: func() int { return i }}
				step()
				*list.Get().next.next.count += list.Get().next.hook()
				step()
				is(5 + i)
			})
		}
	case "new-life":
		model.Process("p", func() {
			for {
				is(5)
				*count.Get() = 6
				step()
				model.NewLife()
			}
		})
	case "restart":
		p := model.Process("p", func() {
			is(5)
			*count.Get() = 6
			model.Sleep(func() bool { return false })
		})
		model.Process("q", func() {
			*count.Get() = 7
			model.Restart(p)
			step()
			is(7)
		})
	case "interrupt":
		p := model.Process("p", func() {
			defer func() { recover(); is(6) }()
			*count.Get() = 6
			model.Sleep(func() bool { return false })
		})
		model.Process("q", func() {
			*count.Get() = 7
			model.Interrupt(p, "stop")
			step()
			is(7)
		})
	case "undone":
		model.Process("p", func() {
			model.Atomic(func() {
				if model.Choose(2) == 0 {
					*count.Get() = 6
					model.Sleep(func() bool { return false })
				}
			})
			is(5)
		})
	case "condition-writes":
		model.Process("p", step)
		properties.Always("writes", func() bool { *count.Get() = 1; return true })
	case "grows":
		model.Process("p", func() {
			for {
				step()
				list.Get().next = &node{next: list.Get().next, tag: make([]int, 5000)}
			}
		})
	}
}
