package main

import (
	"context"
	"runtime"
	"runtime/debug"

	"github.com/spf13/pflag"
)

func versionCommand() command {
	return command{
		name:     "version",
		summary:  "print mc's version",
		examples: []string{"mc version"},
		define: func(*pflag.FlagSet) action {
			return func(_ context.Context, con *console, args []string) (exitCode, error) {
				if err := wantArgs(args); err != nil {
					return exitBadInput, err
				}
				con.printf("mc %s (%s, %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
				return exitPass, nil
			}
		},
	}
}

// version is the module version that the Go toolchain stamps on a build.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
