// Go would not build this from the folder lib, so mc does not either.
//
// want: => exit=2 says="go.mod:5: usage: replace"
package m

import _ "example.com/m/lib"

func Model() {}
