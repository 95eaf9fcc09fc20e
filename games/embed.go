// Package games holds the built-in games. Each is an ordinary pack, in a folder of its name.
package games

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
)

//go:embed */*
var folders embed.FS

// All returns each game's folder by name.
func All() map[string]fs.FS {
	all := map[string]fs.FS{}
	entries, _ := folders.ReadDir(".") // embedded files are always readable
	for _, entry := range entries {
		if entry.IsDir() {
			all[entry.Name()], _ = fs.Sub(folders, entry.Name())
		}
	}
	return all
}

// Names returns the games' names in order.
func Names() []string { return slices.Sorted(maps.Keys(All())) }
