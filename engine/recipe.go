package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// RecipeDef defines a recipe for [NewGameRules].
type RecipeDef struct {
	ID     string
	Name   string         // the ID if empty
	Inputs map[string]int // counts by item ID, or by tag as in "#wood"
	Output string
	Count  Optional[int] // 1
	Extra  Table         // free-form, for scripts

	Station string // a placeable, or a tag of one, that must be within the crafter's reach, if any
}

// A Recipe turns items from a player's inventory into a stack on their cursor.
type Recipe struct{ def *recipeDef }

type recipeDef struct {
	RecipeDef // without Inputs
	inputs    []need
	output    ItemStack
	station   selector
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

// Inputs returns the items that the recipe names, in order of ID. It also uses up its [Recipe.TagInputs].
func (r Recipe) Inputs() (inputs []Ingredient) {
	for _, input := range r.def.inputs {
		if input.tag == nil {
			inputs = append(inputs, Ingredient{input.item, input.count})
		}
	}
	return inputs
}

// TagInputs returns how many items of each tag the recipe uses up, by the tag's name.
func (r Recipe) TagInputs() map[string]int {
	counts := map[string]int{}
	for _, input := range r.def.inputs {
		if input.tag != nil {
			counts[input.tag.name] = input.count
		}
	}
	return counts
}

// Output returns what the recipe makes.
func (r Recipe) Output() ItemStack { return r.def.output }

// Station returns the block that must be within the crafter's reach, and whether one must.
func (r Recipe) Station() (Item, bool) { return r.def.station.item, r.def.station.item != Item{} }

// StationTag returns the name of the tag that a block within the crafter's reach must have, or "".
func (r Recipe) StationTag() string { return orZero(r.def.station.tag).name }

// Extra returns the definition's free-form table.
func (r Recipe) Extra() Table { return r.def.Extra }

func (r *GameRules) buildRecipe(def RecipeDef, report reporter) Recipe {
	recipe := &recipeDef{RecipeDef: def}
	recipe.Name = cmp.Or(def.Name, def.ID)
	recipe.Inputs = nil
	if len(def.Inputs) == 0 {
		report.at("inputs").errorf("inputs must name at least one item")
	}
	for _, id := range slices.Sorted(maps.Keys(def.Inputs)) {
		input, err := r.declareSelector(id)
		report.ok(err, "inputs", id)
		if count := def.Inputs[id]; count < 1 || count > MaxSlots*MaxStackSize {
			report.ok(checkRange("the count of "+id, count, 1, MaxSlots*MaxStackSize), "inputs", id)
		}
		recipe.inputs = append(recipe.inputs, need{input, def.Inputs[id]})
	}
	output, err := r.items.find(def.Output)
	count := def.Count.Or(1)
	if report.ok(err, "output") && count > output.MaxStack() {
		report.at("count").errorf("count is %d, but the stack size of %s is %d", count, output, output.MaxStack())
	} else {
		report.inRange("count", count, 1, cmp.Or(output.MaxStack(), MaxStackSize))
	}
	recipe.output = ItemStack{item: output, count: count}
	if def.Station != "" {
		recipe.station, err = r.declareSelector(def.Station)
		if recipe.station.tag == nil && err == nil {
			_, err = r.placeable(def.Station)
		}
		report.ok(err, "station")
	}
	return Recipe{recipe}
}

// Craft takes a recipe's inputs from a player's inventory, plain stacks and then lowest slots first, and puts its output on
// the empty cursor. A chest with contents is never an input. The recipe's station must be within reach.
type Craft struct{ Actor, Recipe string }

// Type returns "craft".
func (Craft) Type() string { return "craft" }

func (r Craft) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "recipe", &r.Recipe, textFormat)
	return decoded(c, r)
}

// reachesBlock reports whether a player reaches some block of a kind.
func (w *WorldState) reachesBlock(player *Entity, kind selector) bool {
	return w.blocks.hasNear(kind, player.at, player.stats.Reach, func(cell Cell) bool { return w.inSight(player, cell) })
}

func (r Craft) handle(tx *Tx) (Value, error) {
	player, err := tx.world.player(r.Actor)
	if err != nil {
		return nil, err
	}
	recipe, err := tx.world.config.rules.recipes.find(r.Recipe)
	if err != nil {
		return nil, err
	}
	if err := player.checkCursorEmpty(); err != nil {
		return nil, err
	}
	if station := recipe.def.station; station != (selector{}) && !tx.world.reachesBlock(player, station) {
		return nil, reject(NoStation, "for %s, a placed %s must be within %s's reach of %s", r.Recipe, station, r.Actor, numberText(player.stats.Reach))
	}
	var lacking []need
	player.inventory, lacking = player.inventory.takeInputs(recipe.def.inputs, tx.world.config.revision.hasModding(), &tx.world.work)
	if len(lacking) > 0 {
		needs := make([]string, len(lacking))
		for i, need := range lacking {
			needs[i] = fmt.Sprintf("%d more %s", need.count, need.selector)
		}
		return nil, reject(MissingIngredients, "for %s, %s's inventory needs %s", r.Recipe, r.Actor, strings.Join(needs, " and "))
	}
	player.cursor = recipe.def.output
	tx.emit(Event{Name: EventCrafted, Actor: r.Actor, Item: player.cursor.item.ID(), Amount: player.cursor.count, At: Some(player.at)})
	tx.store(player)
	return nil, nil
}
