package gogen

import (
	_ "embed"
	"strings"
)

// A form is Go text with holes:
//
//	$T        a type, the same one throughout the form; typeHoles lists the letters,
//	          and $Selem, $Mkey and the like are the parts of $S and $M
//	$T.value  an expression of that type
//	$T.place  something of that type to assign to
//	$T.show   the function that spells one out
//	$T.new    the name of a variable that the next block sees
//	$block    statements; $loop, those of a loop labelled $label; $body, those of a
//	          function; $guarded, those of a function whose panics are recovered
//	$small    a number from -1 to 4; $op, an operator; $verb, a directive of fmt
//
// In the file, "## name" starts a section and a blank line ends a form.
//
//go:embed forms.txt
var formsFile string

var (
	intForms     = section("int")
	boolForms    = section("bool")
	stringForms  = section("string")
	assignments  = section("assignments")
	compounds    = section("compounds")
	faults       = section("faults")
	libraryCalls = section("library")
	idioms       = section("idioms")
)

func section(name string) []string {
	_, rest, _ := strings.Cut(strings.ReplaceAll(formsFile, "\r", ""), "## "+name+"\n")
	forms, _, _ := strings.Cut(rest, "\n## ")
	return strings.Split(strings.TrimSpace(forms), "\n\n")
}
