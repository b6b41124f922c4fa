package share

import "github.com/mc/mc/model"

var total int

func share(n int) {
	each := total / n
	if n > 1 {
		model.Note("%d are left", total-each)
	}
}

func Model() { model.Process("p", func() { share(2) }) }
