// Package content holds the built-in pack "base": the block game's items, recipes, mobs and effects.
package content

import "embed"

// Name is what --pack and other packs' dependencies call this pack.
const Name = "base"

// FS is the pack's folder.
//
//go:embed pack.toml items recipes mobs effects
var FS embed.FS
