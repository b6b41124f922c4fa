package server

import (
	"strconv"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

// Count declares a parameter that is from 0 to most.
func Count(name string, def, most int, doc string) int {
	value := model.Int(name, def, doc)
	model.Require(value >= 0 && value <= most, name+" must be from 0 to "+strconv.Itoa(most))
	return value
}

// Assertion is properties.Assertion with a description.
func Assertion(name, doc string) func(ok bool) {
	check := properties.Assertion(name)
	model.Describe(name, doc)
	return check
}
