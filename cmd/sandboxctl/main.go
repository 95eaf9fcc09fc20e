// Command sandboxctl runs game worlds whose content is TOML and Lua files. See "sandboxctl --help".
package main

import (
	"os"

	"github.com/sandboxctl/sandboxctl/internal/cli"
)

func main() { os.Exit(cli.Main()) }
