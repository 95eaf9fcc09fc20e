package simulation_test

import (
	"github.com/sandboxctl/sandboxctl/engine"
)

// The game that both sides play. Its numbers are small, so that stacks fill, effects run out and entities die.

type numbers = map[string]float64

type effect struct{ add, multiply numbers }

var gameStat = engine.StatDef{ID: "stamina", Max: engine.Some(5), Regeneration: 0.1}

var gameEffects = map[string]effect{
	"fury":    {add: numbers{"attack": 1.5}, multiply: numbers{"defense": 0.5}},
	"guard":   {add: numbers{"defense": 1}, multiply: numbers{"attack": 1.5}},
	"haste":   {add: numbers{"speed": 1, "reach": 0.5}},
	"vigor":   {add: numbers{"max_hp": 5}},
	"frailty": {multiply: numbers{"max_hp": 0.5}},
	"mending": {add: numbers{"regeneration": 0.3}},
	"poison":  {add: numbers{"regeneration": -0.7}},
	"burning": {}, // see burn
}

func worn(effect string, value float64) engine.EffectSpec {
	return engine.EffectSpec{Effect: effect, Value: engine.Some(value)}
}

func lasting(effect string, value float64, duration engine.Duration) engine.EffectSpec {
	return engine.EffectSpec{Effect: effect, Value: engine.Some(value), Duration: engine.Some(duration)}
}

type effectList = []engine.EffectSpec

var gameItems = map[string]engine.ItemDef{
	"gem":   {Kind: engine.KindMaterial, MaxStack: engine.Some(5)},
	"wand":  {Kind: engine.KindMaterial, MaxStack: engine.Some(1), OnUse: engine.Hook{Pack: "game", Run: zap}},
	"dirt":  {Kind: engine.KindPlaceable, Tags: []string{"soft"}},
	"wood":  {Kind: engine.KindPlaceable, MaxStack: engine.Some(4), Tags: []string{"fuel", "soft"}},
	"bench": {Kind: engine.KindPlaceable, MaxStack: engine.Some(2), Hardness: 1, Tags: []string{"warm"}},
	"glass": {Kind: engine.KindPlaceable, MaxStack: engine.Some(8), Drops: engine.Some([]engine.DropSpec{})},
	"ore": {Kind: engine.KindPlaceable, MaxStack: engine.Some(8), Hardness: 2, Drops: engine.Some([]engine.DropSpec{
		{Item: "gem", Count: engine.Some(7), Chance: engine.Some(0.5)}, {Item: "dirt"}, {Item: "tonic", Chance: engine.Some(0.25)},
	})},
	"box":    {Kind: engine.KindChest, Capacity: 4},
	"basket": {Kind: engine.KindChest, Capacity: 2, MaxStack: engine.Some(3), Tags: []string{"fuel"}},
	"tonic": {Kind: engine.KindConsumable, MaxStack: engine.Some(3), Heal: 9,
		Effects: effectList{lasting("vigor", 1, 4), lasting("mending", 1, 12)}},
	"toadstool": {Kind: engine.KindConsumable, MaxStack: engine.Some(4),
		Effects: effectList{lasting("poison", 2, 6), lasting("frailty", 1, 3), lasting("vigor", 2, engine.TillDeath)}},
	"pick":  {Kind: engine.KindWeapon, Damage: 3, MiningPower: 2},
	"sword": {Kind: engine.KindWeapon, Damage: 7, MiningPower: 1, Effects: effectList{worn("fury", 1)}},
	"dart":  {Kind: engine.KindWeapon, Damage: 2, MaxStack: engine.Some(3), Tags: []string{"fuel"}},
	"mail":  {Kind: engine.KindArmor, Defense: 3, Effects: effectList{worn("guard", 1), worn("vigor", 1)}},
	"ring":  {Kind: engine.KindEquipment, Effects: effectList{worn("mending", 0.5), worn("haste", 1)}},
	"charm": {Kind: engine.KindEquipment, Effects: effectList{worn("frailty", 1), worn("fury", 1)}},
}

var gameRecipes = map[string]engine.RecipeDef{
	"bench":  {Inputs: map[string]int{"wood": 2}, Output: "bench"},
	"glass":  {Inputs: map[string]int{"dirt": 3}, Output: "glass", Count: engine.Some(5)},
	"box":    {Inputs: map[string]int{"basket": 1}, Output: "box"},
	"ring":   {Inputs: map[string]int{"gem": 6}, Output: "ring"},
	"tonic":  {Inputs: map[string]int{"dirt": 1}, Output: "tonic", Count: engine.Some(2), Station: "bench"},
	"pick":   {Inputs: map[string]int{"dart": 1, "dirt": 2}, Output: "pick"},
	"basket": {Inputs: map[string]int{"wood": 1}, Output: "basket", Count: engine.Some(2), Station: "box"},
}

var gameMobs = map[string]engine.MobDef{
	"slime": {Stats: engine.EntityStats{Attack: 2, MaxHP: 4, Speed: 0.5, Reach: 1.5},
		Drops: []engine.DropSpec{{Item: "gem", Count: engine.Some(3)}, {Item: "wand", Chance: engine.Some(0.5)}}},
	"troll": {Stats: engine.EntityStats{Attack: 9, Defense: 2, MaxHP: 25, Speed: 2, Regeneration: 0.1, Reach: 3},
		Drops: []engine.DropSpec{{Item: "wood", Count: engine.Some(6), Chance: engine.Some(0.75)}}},
	"wisp": {Stats: engine.EntityStats{Attack: 1, MaxHP: 6, Speed: 4, Regeneration: -0.03, Reach: 5}},
}

const (
	zapDamage   = 5
	zapMisfires = 0.4
)

// zap may refuse after it has changed the world, which leaves the engine something to roll back.
func zap(tx *engine.Tx, call engine.Call) (engine.Value, error) {
	use := call.Request.(engine.Use)
	if _, err := tx.Damage(use.Target.Or(use.Actor), zapDamage); err != nil {
		return nil, err
	}
	if tx.Random() < zapMisfires {
		return nil, &engine.Rejection{Code: engine.Refused, Message: "the wand misfires"}
	}
	return nil, nil
}

// burn makes ticks visit an entity for which nothing runs out.
func burn(tx *engine.Tx, call engine.Call) (engine.Value, error) {
	_, err := tx.Damage(call.Entity.ID(), 1)
	return nil, err
}

// A setup chooses among the variants of the game.
type setup struct {
	watched     bool // there are guards and listeners
	withoutFarm bool
}

func newRules(s setup) *engine.GameRules {
	content := engine.Content{Stats: []engine.StatDef{gameStat}}
	define(&content, gameEffects, gameItems, gameRecipes, gameMobs)
	if !s.withoutFarm {
		define(&content, farmEffects, farmItems, farmRecipes, farmMobs)
		content.Stats = stats
	}
	for _, pack := range packs {
		if pack != "farm" || !s.withoutFarm {
			definePack(&content, pack)
		}
	}
	for _, h := range beforeHooks {
		content.Before = append(content.Before, engine.RequestHook{Type: h.name, Hook: hook(h.pack, "before")})
	}
	for _, h := range afterHooks {
		content.After = append(content.After, engine.RequestHook{Type: h.name, Hook: hook(h.pack, "after")})
	}
	if s.watched {
		watch(&content)
	}
	rules, err := engine.NewGameRules(content)
	if err != nil {
		panic(err)
	}
	return rules
}

func define(content *engine.Content, effects map[string]effect, items map[string]engine.ItemDef, recipes map[string]engine.RecipeDef, mobs map[string]engine.MobDef) {
	for id, effect := range effects {
		def := engine.EffectDef{ID: id, Apply: engine.AddThenMultiply(effect.add, effect.multiply)}
		if farmEffects[id].add != nil {
			def = engine.EffectDef{ID: id, ApplyAll: engine.AddThenMultiplyAll(effect.add, effect.multiply)}
		}
		if id == "burning" {
			def.OnTick = engine.Hook{Pack: "game", Run: burn}
		}
		content.Effects = append(content.Effects, def)
	}
	for id, def := range items {
		def.ID = id
		content.Items = append(content.Items, def)
	}
	for id, def := range recipes {
		def.ID = id
		content.Recipes = append(content.Recipes, def)
	}
	for id, def := range mobs {
		def.ID = id
		content.Mobs = append(content.Mobs, def)
	}
}

// firstNote is a pack's own note in a new world, if Install has run once and before Create.
const firstNote = 12

func definePack(content *engine.Content, pack string) {
	appending := func(digit int) []engine.HookFunc {
		return []engine.HookFunc{func(tx *engine.Tx, _ engine.Call) (engine.Value, error) {
			return nil, tx.SetData(noteTable(10*noteIn(tx.Data()) + digit))
		}}
	}
	content.Packs = append(content.Packs, engine.PackDef{
		Name: pack, Install: appending(1), Create: appending(2), Exports: map[string]engine.HookFunc{"help": hook(pack, "export").Run},
	})
	for name, owner := range requestPacks {
		def := engine.RequestDef{Type: name, Handle: hook(pack, "request")}
		if name == "decree" {
			def.Role = "mayor"
		}
		if owner == pack {
			content.Requests = append(content.Requests, def)
		}
	}
}

func watch(content *engine.Content) {
	for _, listener := range listeners {
		content.Listeners = append(content.Listeners, engine.Listener{Event: listener.name, Hook: hook(listener.pack, "listener")})
	}
	for _, pack := range guardingPacks {
		content.Guards = append(content.Guards, guard(pack, engine.GuardBlock), guard(pack, engine.GuardOpen), guard(pack, engine.GuardDamage))
	}
}
