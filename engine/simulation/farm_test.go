package simulation_test

import (
	"maps"

	"github.com/sandboxctl/sandboxctl/engine"
)

// The pack "farm" has the living blocks and the stats. The game works without it, so that it can be taken away.

var farmEffects = map[string]effect{
	"focus": {add: numbers{"max_mana": 3.5, "mana_regeneration": 0.25, "luck": 1}},
	"drain": {add: numbers{"mana_regeneration": -1.2, "water_regeneration": 1}, multiply: numbers{"max_mana": 0.5}},
	"girth": {add: numbers{"max_hp": 7, "max_stamina": 4}},
}

var farmStats = []engine.StatDef{
	{ID: "luck", Base: 2},
	{ID: "mana", Max: engine.Some(10), Regeneration: 0.35},
	{ID: "water", Max: engine.Some(6), Regeneration: -0.3},
}

var ovenSections = []engine.SectionDef{
	{Name: "in", Size: 2},
	{Name: "fuel", Size: 1, Accepts: "#fuel"},
	{Name: "out", Size: 2, TakeOnly: true},
	{Name: "gems", Size: 1, Accepts: "gem", TakeOnly: true},
}

var farmItems = map[string]engine.ItemDef{
	"wheat": {Kind: engine.KindPlaceable, MaxStack: engine.Some(6), Tags: []string{"fuel", "soft"}, Passable: true,
		Timer: engine.TimerSpec{Min: 2, Max: 9}, OnTimer: hook("farm", "on_timer"), OnAdd: hook("farm", "on_add"),
		OnRemove: hook("farm", "on_remove"), OnEnter: hook("farm", "on_enter")},
	"grass": {Kind: engine.KindPlaceable, Passable: true, Replaceable: true, OnRemove: hook("law", "on_remove"),
		OnNeighbor: hook("farm", "on_neighbor"), OnEnter: hook("law", "on_enter"), Drops: engine.Some([]engine.DropSpec{{Item: "wheat", Chance: engine.Some(0.5)}})},
	"lamp": {Kind: engine.KindPlaceable, Timer: engine.TimerSpec{Min: 3, Max: 3}, OnTimer: hook("law", "on_timer"),
		OnNeighbor: hook("law", "on_neighbor"), OnInteract: hook("farm", "on_interact")},
	"oven": {Kind: engine.KindChest, Tags: []string{"warm"}, Sections: ovenSections, OnChange: hook("farm", "on_change"),
		OnTimer: hook("farm", "on_timer"), OnInteract: hook("farm", "on_interact"), OnRemove: hook("farm", "on_remove")},
	"lit_oven": {Kind: engine.KindChest, Tags: []string{"warm"}, Sections: ovenSections, OnChange: hook("law", "on_change"),
		Timer: engine.TimerSpec{Min: 1, Max: 4}, OnTimer: hook("farm", "on_timer"), OnAdd: hook("farm", "on_add")},
	"nest":   {Kind: engine.KindChest, Capacity: 2, Passable: true, Replaceable: true, OnChange: hook("farm", "on_change")},
	"amulet": {Kind: engine.KindEquipment, Effects: effectList{worn("focus", 1), worn("girth", 1)}},
}

var farmRecipes = map[string]engine.RecipeDef{
	"lamp":  {Inputs: map[string]int{"#fuel": 3, "#soft": 2, "wood": 1}, Output: "lamp"},
	"grass": {Inputs: map[string]int{"#soft": 2}, Output: "grass", Station: "#warm"},
}

var farmMobs = map[string]engine.MobDef{
	"hen": {Stats: engine.EntityStats{Attack: 1, MaxHP: 5, Speed: 2, Reach: 2}, Drops: []engine.DropSpec{{Item: "wheat"}},
		Timer: engine.TimerSpec{Min: 1, Max: 6}, OnTimer: hook("farm", "on_timer"), OnDie: hook("farm", "on_die"), OnInteract: hook("law", "on_interact")},
	"fox": {Stats: engine.EntityStats{Attack: 3, MaxHP: 8, Speed: 2, Regeneration: -0.1, Reach: 2},
		OnTick: hook("farm", "on_tick"), OnTimer: hook("law", "on_timer")},
}

// All that the model knows.
var (
	effects = merged(gameEffects, farmEffects)
	items   = merged(gameItems, farmItems)
	recipes = merged(gameRecipes, farmRecipes)
	mobs    = merged(gameMobs, farmMobs)
	stats   = append([]engine.StatDef{gameStat}, farmStats...)
)

func merged[T any](a, b map[string]T) map[string]T {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}
