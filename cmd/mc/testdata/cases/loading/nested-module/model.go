// Go would not build this from the folder lib, so mc does not either.
//
// want: => exit=2 says="is a module of its own"
package m

import _ "example.com/m/lib"

func Model() {}
