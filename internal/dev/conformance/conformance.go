// Package conformance holds the cases that pin the sandbox game's rules, with their pack and world.
// Other tests and the benchmarks borrow those two.
package conformance

import (
	"embed"
	"io/fs"
)

//go:embed testdata
var testdata embed.FS

// Files returns the folders "cases" and "pack", the scripts in "runaway" and "hostile", the world "yard.toml",
// the packs with tests in "modding", and in "games" a folder of cases for some of the built-in games.
func Files() fs.FS { return folder("testdata") }

// Pack returns the pack alone.
func Pack() fs.FS { return folder("testdata/pack") }

func folder(name string) fs.FS {
	sub, _ := fs.Sub(testdata, name) // fails only for a malformed name
	return sub
}
