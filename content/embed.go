// Package content holds the built-in pack "base": the block game's items, recipes, mobs, effects and console.
package content

import "embed"

// Name is what --pack and other packs' dependencies call this pack.
const Name = "base"

// FS is the pack's folder.
//
//go:embed pack.toml data items recipes mobs effects lib scripts
var FS embed.FS
