// Go would not build this from the folder lib, so mc does not either.
//
// want: => exit=2 says="mc downloads nothing"
package m

import _ "example.com/m/lib"

func Model() {}
