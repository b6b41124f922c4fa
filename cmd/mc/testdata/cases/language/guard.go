// Guarded data may be touched only as its guard allows, however it is reached.
//
// want: --variant right => exit=0 states=5
// want: --variant right -D guard=false => exit=0 states=5
// want: --variant read => exit=1 assertions=violated says="reads table.count without holding TableLock"
// want: --variant write-shared => exit=1 assertions=violated says="writes table.count without holding TableLock"
// want: --variant whole => exit=1 assertions=violated
// want: --variant element => exit=1 assertions=violated says="writes table.rows[1]"
// want: --variant entry => exit=1 assertions=violated
// want: --variant wait => exit=1 assertions=violated
// want: --variant recovered => exit=1 assertions=violated
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Model() {
	variant := model.Variant("right", "read", "write-shared", "whole", "element", "entry", "wait", "recovered")
	var table struct {
		count int
		rows  []int
		index map[int]int
	}
	rows, index := make([]int, 2), map[int]int{}
	table.rows, table.index = rows, index
	mode := ""
	if model.Bool("guard", true, "declare the guard") {
		model.Guard(&table, "TableLock", func(write bool) bool { return mode == "exclusive" || mode == "shared" && !write })
	}
	model.Process("p", func() {
		model.Note("the count is %d", table.count)
		switch variant {
		case "right":
			mode = "exclusive"
			table.count++
			mode = ""
		case "read":
			model.Assert(table.count == 0, "a count")
		case "write-shared":
			mode = "shared"
			table.count++
		case "whole":
			snapshot := table
			model.Assert(snapshot.count == 0, "a count")
		case "element":
			mode = "shared"
			copy(rows[1:], []int{1})
		case "entry":
			index[1] = 1
		case "wait":
			model.Sleep(func() bool { return table.count > 0 })
		case "recovered":
			defer func() { recover() }()
			table.count = 1
		}
	})
	properties.Always("small", func() bool { return table.count < 2 })
}
