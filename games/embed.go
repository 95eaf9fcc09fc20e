// Package games holds the built-in games. Each is an ordinary pack, in a folder of its name, and may be made
// of others in its folder "packs".
package games

import (
	"embed"
	"io/fs"
	"maps"
	"path"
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

// Packs returns by name the folders of the games, and of the packs that they are made of.
func Packs() map[string]fs.FS {
	all := All()
	members, _ := fs.Glob(folders, "*/packs/*") // the pattern is valid
	for _, member := range members {
		all[path.Base(member)], _ = fs.Sub(folders, member)
	}
	return all
}
