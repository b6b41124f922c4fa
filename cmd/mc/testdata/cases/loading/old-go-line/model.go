// Before Go 1.22, the rounds of a loop share its variable.
//
// want: => exit=0 as-go-1.21=holds
package m

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func Sum() (sum int) {
	var fs []func()
	for i := 0; i < 3; i++ {
		fs = append(fs, func() { sum += i })
	}
	for _, f := range fs {
		f()
	}
	return sum
}

func Model() {
	s := Sum()
	model.Process("p", func() {})
	properties.Always("as-go-1.21", func() bool { return s == 9 })
}
