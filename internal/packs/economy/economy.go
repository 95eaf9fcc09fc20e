// Package economy finds the items and recipes that are out of players' reach, and the loops of recipes that make
// something from nothing.
package economy

import "github.com/sandboxctl/sandboxctl/engine"

// A Definition names an item or a recipe.
type Definition struct{ Noun, ID string }

// The nouns of definitions.
const (
	anItem  = "item"
	aRecipe = "recipe"
)

// A Finding is something wrong with a definition.
type Finding struct {
	Definition
	Message string
}

// Scripts is what is known of the packs' Lua.
type Scripts struct {
	MayGive     func(id string) bool // an item, a mob, or those of a "#tag"
	BreakBlocks bool                 // whatever their hardness
}

// A good is an item, or any item that has a tag.
type good struct {
	id    string
	isTag bool
}

func (g good) String() string {
	if g.isTag {
		return engine.TagPrefix + g.id
	}
	return g.id
}

// An amount is a number of some good.
type amount struct {
	good
	count int
}
