package engine

import (
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// Content is everything that [NewGameRules] makes rules from.
type Content struct {
	Items    []ItemDef
	Recipes  []RecipeDef
	Mobs     []MobDef
	Effects  []EffectDef
	Settings Table // defaults for every world under these rules; see [CheckSettings]

	Packs    []PackDef // in load order
	Requests []RequestDef
	Before   []RequestHook // each runs before the requests of its type, in this order, and may refuse them
	After    []RequestHook // each runs after one has succeeded, in the same transaction
}

// GameRules are a game's items, recipes, mob templates and effects. They never change, and are safe
// for concurrent use. Every list that they return is a new one, in order of ID.
type GameRules struct {
	items    catalog[Item]
	recipes  catalog[Recipe]
	mobs     catalog[MobTemplate]
	effects  catalog[Effect]
	settings Table

	aliases       map[string]Item
	packs         []PackDef
	requests      map[string]*RequestDef // by type in lower case, as are before and after
	before, after map[string][]Hook
}

// A catalog holds the definitions of one sort.
type catalog[T any] struct {
	noun    string
	unknown Code
	byID    map[string]T
	ids     []string // sorted
	misses  *int     // while content or a layout is being checked, how many IDs were not found
}

func (c *catalog[T]) all() []T {
	all := make([]T, len(c.ids))
	for i, id := range c.ids {
		all[i] = c.byID[id]
	}
	return all
}

// find returns a definition, or a rejection that suggests another ID.
func (c *catalog[T]) find(id string) (T, error) {
	found, ok := c.byID[id]
	if ok {
		return found, nil
	}
	candidates := c.ids
	if c.misses != nil {
		*c.misses++
		if *c.misses > suggest.MaxHints {
			candidates = nil
		}
	}
	return found, reject(c.unknown, "unknown %s %q%s", c.noun, id, suggest.Hint(id, slices.Values(candidates)))
}

// countMisses limits suggestions from now on, or with nil lifts the limit. Nobody else may hold r yet.
func (r *GameRules) countMisses(misses *int) {
	r.items.misses = misses
	r.mobs.misses = misses
	r.effects.misses = misses
}

// Item returns the item with the given ID, and whether there is one.
func (r *GameRules) Item(id string) (Item, bool) {
	item, ok := r.items.byID[id]
	return item, ok
}

// Recipe returns the recipe with the given ID, and whether there is one.
func (r *GameRules) Recipe(id string) (Recipe, bool) {
	recipe, ok := r.recipes.byID[id]
	return recipe, ok
}

// MobTemplate returns the template with the given ID, and whether there is one.
func (r *GameRules) MobTemplate(id string) (MobTemplate, bool) {
	template, ok := r.mobs.byID[id]
	return template, ok
}

// Effect returns the effect with the given ID, and whether there is one.
func (r *GameRules) Effect(id string) (Effect, bool) {
	effect, ok := r.effects.byID[id]
	return effect, ok
}

// Items returns the items that match, or all of them if match is nil.
func (r *GameRules) Items(match func(Item) bool) []Item {
	return slices.DeleteFunc(r.items.all(), func(item Item) bool { return match != nil && !match(item) })
}

// Placeables returns the items that can fill a cell, chests included.
func (r *GameRules) Placeables() []Item {
	return r.Items(func(item Item) bool { return item.Kind().IsPlaceable() })
}

// Consumables returns the items of that kind.
func (r *GameRules) Consumables() []Item { return r.itemsOfKind(KindConsumable) }

// Weapons returns the items of that kind.
func (r *GameRules) Weapons() []Item { return r.itemsOfKind(KindWeapon) }

// Armors returns the items of that kind.
func (r *GameRules) Armors() []Item { return r.itemsOfKind(KindArmor) }

// Equipment returns the items of that kind.
func (r *GameRules) Equipment() []Item { return r.itemsOfKind(KindEquipment) }

func (r *GameRules) itemsOfKind(kind ItemKind) []Item {
	return r.Items(func(item Item) bool { return item.Kind() == kind })
}

// Materials returns the items that are an input of any recipe, whatever their kind.
func (r *GameRules) Materials() []Item {
	used := map[Item]bool{}
	for recipe := range maps.Values(r.recipes.byID) {
		for _, input := range recipe.def.inputs {
			used[input.Item] = true
		}
	}
	return r.Items(func(item Item) bool { return used[item] })
}

// Craftables returns the items that are the output of any recipe.
func (r *GameRules) Craftables() []Item {
	made := map[Item]bool{}
	for recipe := range maps.Values(r.recipes.byID) {
		made[recipe.def.output.item] = true
	}
	return r.Items(func(item Item) bool { return made[item] })
}

// Recipes returns every recipe.
func (r *GameRules) Recipes() []Recipe { return r.recipes.all() }

// MobTemplates returns every mob template.
func (r *GameRules) MobTemplates() []MobTemplate { return r.mobs.all() }

// Effects returns every effect.
func (r *GameRules) Effects() []Effect { return r.effects.all() }

// Settings returns the default settings of worlds under these rules.
func (r *GameRules) Settings() Table { return r.settings }

// modifier resolves an effect that a request names.
func (r *GameRules) modifier(id string, value Optional[float64]) (Modifier, error) {
	effect, err := r.effects.find(id)
	if err != nil {
		return Modifier{}, err
	}
	return Modifier{effect, value.Or(1)}.checked()
}

// placeable finds an item that can fill a cell.
func (r *GameRules) placeable(id string) (Item, error) {
	block, err := r.items.find(id)
	if err == nil && !block.Kind().IsPlaceable() {
		err = reject(WrongKind, "%s is of the kind %q, which cannot fill a cell", block, block.Kind())
	}
	return block, err
}
