// Command sandboxctl runs game worlds whose content is TOML and Lua files. See "sandboxctl --help".
package main

import (
	"os"
	"runtime"

	"github.com/sandboxctl/sandboxctl/internal/cli"
)

func main() {
	// The ballast keeps the garbage collector from running every few megabytes while the world is
	// small. It counts as live heap, but is never touched, so it takes no memory itself.
	ballast := make([]byte, 16<<20)
	status := cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	os.Exit(status)
}
