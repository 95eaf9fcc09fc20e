package engine

import (
	"maps"
	"slices"
)

// Content is everything that [NewGameRules] makes rules from.
type Content struct {
	Items    []ItemDef
	Recipes  []RecipeDef
	Mobs     []MobDef
	Effects  []EffectDef
	Stats    []StatDef
	Settings Table // defaults for every world under these rules; see [CheckSettings]

	Packs    []PackDef // in load order
	Requests []RequestDef
	Before   []RequestHook // each runs before the requests of its type, in this order, and may refuse them
	After    []RequestHook // each runs after one has succeeded, in the same transaction

	Listeners []Listener // in the order in which they run, as are the guards
	Guards    []Guard

	// Fingerprint, if given, must change whenever an effect or a stat might. A load under the same one
	// trusts the stats that a save holds for costly effects, and so stays both quick and exact.
	Fingerprint string
}

// GameRules are a game's items, recipes, mob templates and effects. They never change, and are safe
// for concurrent use. Every list that they return is a new one, in order of ID.
type GameRules struct {
	items    catalog[Item]
	recipes  catalog[Recipe]
	mobs     catalog[MobTemplate]
	effects  catalog[Effect]
	settings Table

	fingerprint   string
	aliases       map[string]Item
	packs         []PackDef
	requests      map[string]*RequestDef // by type in lower case, as are before and after
	before, after map[string][]Hook

	stats     *statTable
	tags      map[string]*tag
	exports   map[string]Hook   // by "pack:name"
	listeners map[string][]Hook // nil if there is none, as is guards
	guards    map[string][]Hook
	reactive  struct{ neighbors, entering bool } // whether any block has such a hook

	builtIn map[string]Request // the engine's own requests, by type
	asGiven *GameRules         // what these were made from, for an earlier revision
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
			used[input.item] = true
			if input.tag != nil {
				maps.Copy(used, input.tag.items)
			}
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

// placeable finds an item that can fill a cell.
func (r *GameRules) placeable(id string) (Item, error) {
	block, err := r.items.find(id)
	if err == nil && !block.Kind().IsPlaceable() {
		err = reject(WrongKind, "%s is of the kind %q, which cannot fill a cell", block, block.Kind())
	}
	return block, err
}

// NewGameRules checks content and returns its rules, which share no memory with it.
// The error is a [Problems] that lists every mistake.
func NewGameRules(content Content) (*GameRules, error) {
	var problems Problems
	report := reporter{problems: &problems}
	r := &GameRules{
		items:    catalog[Item]{noun: "item", unknown: UnknownItem},
		recipes:  catalog[Recipe]{noun: "recipe", unknown: UnknownRecipe},
		mobs:     catalog[MobTemplate]{noun: "mob", unknown: UnknownMob},
		effects:  catalog[Effect]{noun: "effect", unknown: UnknownEffect},
		settings: content.Settings,

		fingerprint: content.Fingerprint,
		stats:       buildStats(content.Stats, report),
		tags:        map[string]*tag{},
		exports:     map[string]Hook{},
		builtIn:     builtInByType,
	}
	r.countMisses(new(int))
	defer r.countMisses(nil)
	// Each sort refers only to those before it, but for what linkItems resolves.
	fill(&r.effects, content.Effects, report, func(d EffectDef) string { return d.ID }, r.buildEffect)
	fill(&r.items, content.Items, report, func(d ItemDef) string { return d.ID }, r.buildItem)
	r.linkItems(content.Items, report)
	fill(&r.recipes, content.Recipes, report, func(d RecipeDef) string { return d.ID }, r.buildRecipe)
	fill(&r.mobs, content.Mobs, report, func(d MobDef) string { return d.ID }, r.buildMob)
	r.buildScripts(content, report)
	problems = append(problems, CheckSettings(content.Settings)...)
	if len(problems) > 0 {
		return nil, problems
	}
	return r, nil
}

func (r *GameRules) buildScripts(content Content, report reporter) {
	for _, pack := range content.Packs {
		report := report.at("packs", pack.Name)
		if report.ok(checkLabel("a pack's name", pack.Name)) && r.hasPack(pack.Name) {
			report.errorf("pack %q is defined twice", pack.Name)
		}
		r.packs = append(r.packs, buildPack(pack, report))
		for name, run := range pack.Exports {
			r.exports[pack.Name+":"+name] = Hook{pack.Name, run}
		}
	}
	r.requests = map[string]*RequestDef{}
	for _, def := range content.Requests {
		r.addRequest(def, report.at("requests", def.Type))
	}
	r.before = r.indexHooks(content.Before, report.at("before"))
	r.after = r.indexHooks(content.After, report.at("after"))
	r.indexListeners(content.Listeners, report.at("listeners"))
	r.indexGuards(content.Guards, report.at("guards"))
}
