package engine

import "slices"

// RecipeDef defines a recipe for [NewGameRules].
type RecipeDef struct {
	ID     string
	Name   string         // the ID if empty
	Inputs map[string]int // counts by item ID
	Output string
	Count  Optional[int] // 1
	Extra  Table         // free-form, for scripts

	Station string // a placeable that must be within the crafter's reach, if any
}

// A Recipe turns items from a player's inventory into a stack on their cursor.
type Recipe struct{ def *recipeDef }

type recipeDef struct {
	RecipeDef // without Inputs
	inputs    []Ingredient
	output    ItemStack
	station   Item
}

// An Ingredient is a number of one item, which may be more than a stack.
type Ingredient struct {
	Item  Item
	Count int
}

// ID returns the recipe's ID.
func (r Recipe) ID() string { return r.def.ID }

// Name returns the name to show to players.
func (r Recipe) Name() string { return r.def.Name }

// Inputs returns what the recipe uses up, in order of item ID.
func (r Recipe) Inputs() []Ingredient { return slices.Clone(r.def.inputs) }

// Output returns what the recipe makes.
func (r Recipe) Output() ItemStack { return r.def.output }

// Station returns the block that must be within the crafter's reach, and whether one must.
func (r Recipe) Station() (Item, bool) { return r.def.station, r.def.station != Item{} }

// Extra returns the definition's free-form table.
func (r Recipe) Extra() Table { return r.def.Extra }
