package loader

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// This file is the one list of the keys of items, recipes, mobs and effects. A new key needs a field
// in the engine's definition, a row here and a row in docs/content.md. If it is shown, run go generate ./... too.

var itemKeys = definitionTable(schema.Table{Name: "item", Class: "ItemDef", Help: "An item."},
	key("kind", "What the item is for, which decides the other keys that it takes.", aKind,
		func(d *engine.ItemDef) *engine.ItemKind { return &d.Kind }).required().shown(),
	nameKey(func(d *engine.ItemDef) *string { return &d.Name }),
	key("max_stack", "The most in one slot; 64 by default, and 1 for gear and chests.", optional(aCount),
		func(d *engine.ItemDef) *engine.Optional[int] { return &d.MaxStack }).defaultFrom(kindsMaxStack).shown(),
	pictureKey[engine.ItemDef](),
	glyphKey(func(d *engine.ItemDef) *string { return &d.Look.Glyph }),
	colorKey(func(d *engine.ItemDef) *string { return &d.Look.Color }),
	extraKey(func(d *engine.ItemDef) *engine.Table { return &d.Extra }),
	tagListKey(func(d *engine.ItemDef) *[]string { return &d.Tags }),
	key(sectionsKey, "Divides a chest's slots, in order, in place of capacity.", listOf(tableOf(sectionKeys)),
		func(d *engine.ItemDef) *[]engine.SectionDef { return &d.Sections }).only(engine.KindChest).replaces("capacity").shown(),
	key("capacity", "A chest's slots, unless it has sections.", wholeIn(1, engine.MaxSlots),
		func(d *engine.ItemDef) *int { return &d.Capacity }).
		only(engine.KindChest).requiredUnless(sectionsKey).replaces(sectionsKey).defaultFrom(sectionsCapacity).shown(),
	key("damage", "The attack that a weapon gives.", aStat,
		func(d *engine.ItemDef) *int { return &d.Damage }).only(engine.KindWeapon).required().shown(),
	key("defense", "The defense that armor gives.", aStat,
		func(d *engine.ItemDef) *int { return &d.Defense }).only(engine.KindArmor).required().shown(),
	key("heal", "The HP that a consumable restores.", aStat,
		func(d *engine.ItemDef) *int { return &d.Heal }).only(engine.KindConsumable).shown(),
	key("effects", "Added on consuming, or in force while gear is worn.", listOf(tableOf(itemEffectKeys)).with("maxItems", engine.MaxEffects),
		func(d *engine.ItemDef) *[]engine.EffectSpec { return &d.Effects }).
		only(engine.KindConsumable, engine.KindWeapon, engine.KindArmor, engine.KindEquipment).shown(),
	key("hardness", "The mining power that it takes to mine the block.", aStat,
		func(d *engine.ItemDef) *int { return &d.Hardness }).only(blocks...).shown(),
	key("mining_power", "The greatest hardness that a weapon can mine.", aStat,
		func(d *engine.ItemDef) *int { return &d.MiningPower }).only(engine.KindWeapon).shown(),
	key("drops", "What mining gives in place of the block.", optional(someDrops),
		func(d *engine.ItemDef) *engine.Optional[[]engine.DropSpec] { return &d.Drops }).only(blocks...).shown(),
	key("solid", "If false, entities pass through the block and piles lie in it; true by default.", anInverseFlag,
		func(d *engine.ItemDef) *bool { return &d.Passable }).only(blocks...).shown(),
	key("replaceable", "Another block may be placed over it. It needs solid = false.", aFlag,
		func(d *engine.ItemDef) *bool { return &d.Replaceable }).only(blocks...).shown(),
	key("timer", "The ticks from the block's appearing until on_timer, or [min, max] for a random number.", aTimer,
		func(d *engine.ItemDef) *engine.TimerSpec { return &d.Timer }).only(blocks...),
	key(aliasesKey, "Former IDs, which saves and other packs may still use.", listOf(aText),
		func(d *engine.ItemDef) *[]string { return &d.Aliases }),
	key("on_use", "Runs on use and on consume, and returns the output.", aHandler,
		func(d *engine.ItemDef) *engine.Hook { return &d.OnUse }),
	key("on_place", "Runs once the block is placed.", aRequestHook,
		func(d *engine.ItemDef) *engine.Hook { return &d.OnPlace }).only(blocks...),
	key("on_mine", "Runs once the block is mined.", aRequestHook,
		func(d *engine.ItemDef) *engine.Hook { return &d.OnMine }).only(blocks...),
	key("on_interact", "Runs on the request interact, and returns the output.", anInteraction,
		func(d *engine.ItemDef) *engine.Hook { return &d.OnInteract }).only(blocks...).shown(),
	key("on_timer", "Runs when the block's timer is due. A number of ticks that it returns arms the timer again.", hookAs("BlockTimerHook", scripting.BlockTimerHook),
		func(d *engine.ItemDef) *engine.Hook { return &d.OnTimer }).only(blocks...),
	key("on_add", "Runs after the block appears, but not in a starting map.", aBlockHook,
		func(d *engine.ItemDef) *engine.Hook { return &d.OnAdd }).only(blocks...),
	key("on_remove", "Runs after the block goes, with this pack's data from it.", hookAs("RemoveHook", scripting.RemoveHook),
		func(d *engine.ItemDef) *engine.Hook { return &d.OnRemove }).only(blocks...),
	key("on_neighbor", "Runs after the block in one of the four adjacent cells changes.", hookAs("NeighborHook", scripting.NeighborHook),
		func(d *engine.ItemDef) *engine.Hook { return &d.OnNeighbor }).only(blocks...),
	key("on_enter", "Runs after a player or a mob comes into the block's cell.", hookAs("EnterHook", scripting.EnterHook),
		func(d *engine.ItemDef) *engine.Hook { return &d.OnEnter }).only(blocks...),
	key("on_change", "Runs after a chest's contents change, unless this hook changed them.", aBlockHook,
		func(d *engine.ItemDef) *engine.Hook { return &d.OnChange }).only(engine.KindChest),
)

var recipeKeys = definitionTable(schema.Table{Name: "recipe", Class: "RecipeDef", Help: "A recipe."},
	key("output", "The ID of the item made.", idOf("item"),
		func(d *engine.RecipeDef) *string { return &d.Output }).required().shown(),
	key("count", "How many are made, up to the output's max_stack; 1 by default.", optional(aCount),
		func(d *engine.RecipeDef) *engine.Optional[int] { return &d.Count }).byDefault(engine.Number(1)).shown(),
	key("station", `A placeable, or a tag such as "#anvil", that must be within the crafter's reach.`, itemOrTag(idOf("item")),
		func(d *engine.RecipeDef) *string { return &d.Station }).shown(),
	nameKey(func(d *engine.RecipeDef) *string { return &d.Name }),
	extraKey(func(d *engine.RecipeDef) *engine.Table { return &d.Extra }),
	key("inputs", `What crafting uses up, as { item = count }. A tag such as "#wood" stands for any item that has it.`, itemOrTag(itemCounts).with("minProperties", 1),
		func(d *engine.RecipeDef) *map[string]int { return &d.Inputs }).required().shown(),
)

var mobKeys = definitionTable(schema.Table{Name: "mob", Class: "MobDef", Help: "A kind of mob."},
	key("max_hp", "The most HP.", wholeIn(1, engine.MaxStat),
		func(d *engine.MobDef) *int { return &d.Stats.MaxHP }).required(),
	key("attack", "The damage of a hit, before defense.", aStat,
		func(d *engine.MobDef) *int { return &d.Stats.Attack }).required(),
	key("defense", "Taken off each hit's damage.", aStat,
		func(d *engine.MobDef) *int { return &d.Stats.Defense }).required(),
	key("speed", "The longest move, in cells.", numberIn(0, engine.MaxStat),
		func(d *engine.MobDef) *float64 { return &d.Stats.Speed }).required(),
	key("regeneration", "HP gained each tick; negative hurts.", numberIn(-engine.MaxStat, engine.MaxStat),
		func(d *engine.MobDef) *float64 { return &d.Stats.Regeneration }).byDefault(engine.Number(0)),
	key("reach", "How far it can hit, mine and place, in cells.", numberIn(0, engine.MaxStat),
		func(d *engine.MobDef) *float64 { return &d.Stats.Reach }).required(),
	nameKey(func(d *engine.MobDef) *string { return &d.Name }),
	pictureKey[engine.MobDef](),
	glyphKey(func(d *engine.MobDef) *string { return &d.Look.Glyph }),
	colorKey(func(d *engine.MobDef) *string { return &d.Look.Color }),
	extraKey(func(d *engine.MobDef) *engine.Table { return &d.Extra }),
	key("drops", "What it leaves on the ground when it dies.", someDrops,
		func(d *engine.MobDef) *[]engine.DropSpec { return &d.Drops }).shown(),
	tagListKey(func(d *engine.MobDef) *[]string { return &d.Tags }),
	key("timer", "The ticks from the mob's appearing until on_timer, or [min, max] for a random number.", aTimer,
		func(d *engine.MobDef) *engine.TimerSpec { return &d.Timer }),
	key("on_timer", "Runs when the mob's timer is due. A number of ticks that it returns arms the timer again.", hookAs("MobTimerHook", scripting.MobTimerHook),
		func(d *engine.MobDef) *engine.Hook { return &d.OnTimer }),
	key("on_interact", "Runs on the request interact, and returns the output.", anInteraction,
		func(d *engine.MobDef) *engine.Hook { return &d.OnInteract }).shown(),
	key("on_tick", "Runs for each such mob on each tick.", aMobHook,
		func(d *engine.MobDef) *engine.Hook { return &d.OnTick }),
	key("on_die", "Runs when one dies, while it is still in the world.", aMobHook,
		func(d *engine.MobDef) *engine.Hook { return &d.OnDie }),
)

var effectKeys = definitionTable(schema.Table{Name: "effect", Class: "EffectDef", Help: "An effect, which changes stats while it lasts."},
	keyReadElsewhere[engine.EffectDef]("add", "Added to the stats, times the effect's value.", someStats).replaces("apply"),
	keyReadElsewhere[engine.EffectDef]("multiply", "Factors for the stats, applied after add.", someStats).replaces("apply"),
	nameKey(func(d *engine.EffectDef) *string { return &d.Name }),
	extraKey(func(d *engine.EffectDef) *engine.Table { return &d.Extra }),
	keyReadElsewhere[engine.EffectDef]("apply", "Changes the stats, in place of add and multiply. It has no ctx.", anApply.Type).replaces("add", "multiply"),
	key("on_add", "Runs when an entity gains the effect, but not through gear or when it is prolonged.", anEffectHook,
		func(d *engine.EffectDef) *engine.Hook { return &d.OnAdd }),
	key("on_tick", "Runs on each tick that the effect acts.", anEffectHook,
		func(d *engine.EffectDef) *engine.Hook { return &d.OnTick }),
	key("on_expire", "Runs when its last tick has passed.", anEffectHook,
		func(d *engine.EffectDef) *engine.Hook { return &d.OnExpire }),
)

var dropKeys = newTable(schema.Table{Name: "drop", Class: "Drop", Help: "Something that may be left behind."},
	key("item", "The item's ID.", idOf("item"),
		func(d *engine.DropSpec) *string { return &d.Item }).required().shown(),
	key("count", "How many; 1 by default.", optional(aCount),
		func(d *engine.DropSpec) *engine.Optional[int] { return &d.Count }).byDefault(engine.Number(1)).shown(),
	key("chance", "How likely it is, from 0 to 1; 1 by default.", optional(numberIn(0, 1)),
		func(d *engine.DropSpec) *engine.Optional[float64] { return &d.Chance }).byDefault(engine.Number(1)).shown(),
)

var enchantmentKeys = newTable(schema.Table{Name: "enchantment", Class: "Enchantment", Help: "A lasting effect on one piece of gear."},
	key("effect", "The effect's ID.", idOf("effect"),
		func(d *engine.EffectSpec) *string { return &d.Effect }).required().shown(),
	key("value", "The strength that the effect is given; 1 by default.", optional(aNumber),
		func(d *engine.EffectSpec) *engine.Optional[float64] { return &d.Value }).byDefault(engine.Number(1)).shown(),
)

var itemEffectKeys = newTable(schema.Table{Name: "item_effect", Class: "ItemEffect", Help: "An effect that an item gives."},
	append(slices.Clone(enchantmentKeys.rows),
		key("duration", "How long it lasts. A consumable needs one, and gear takes none.", optional(aDuration),
			func(d *engine.EffectSpec) *engine.Optional[engine.Duration] { return &d.Duration }).byDefault(showName(engine.Permanent)).shown(),
	)...,
)

var (
	blocks    = []engine.ItemKind{engine.KindPlaceable, engine.KindChest}
	aStat     = wholeIn(0, engine.MaxStat)
	aCount    = wholeIn(1, engine.MaxStackSize)
	someDrops = listOf(tableOf(dropKeys)).with("maxItems", engine.MaxDrops)
)

// definitionTable adds the two keys that registry.enter reads.
func definitionTable[D any](about schema.Table, rows ...row[D]) *table[D] {
	about.Overridable = true
	return newTable(about, append(rows,
		keyReadElsewhere[D](overrideKey, "Changes just the keys given of an earlier definition with this ID.", aFlag.Type),
		keyReadElsewhere[D](removeKey, "Removes an earlier definition with this ID, and takes no other key.", aFlag.Type),
	)...)
}

func nameKey[D any](field func(*D) *string) row[D] {
	id := func(earlier engine.Table) engine.Value { return earlier.Field("id") }
	return key("name", "What people call it; the ID by default.", aText, field).defaultFrom(id).shown()
}

func extraKey[D any](field func(*D) *engine.Table) row[D] {
	return key("extra", "Anything, for scripts to read from sandbox.rules.", anyTable, field).byDefault(engine.Table{}.AsObject()).merged()
}

func glyphKey[D any](field func(*D) *string) row[D] {
	return key("glyph", "One character that stands for it on the map.", aText, field)
}

func colorKey[D any](field func(*D) *string) row[D] {
	return key("color", `Its colour on the map: "#80c0ff", "#8cf" or a CSS name such as "teal".`, aColor, field)
}

// pictureKey is read by findSprites.
func pictureKey[D any]() row[D] {
	return keyReadElsewhere[D](spriteKey, `Its picture on the web page: a PNG in this pack, such as "sprites/stone.png".`, aText.Type)
}

func kindsMaxStack(item engine.Table) engine.Value {
	name, _ := item.Field("kind").(engine.String)
	kind, _ := engine.ParseItemKind(string(name))
	return engine.Number(kind.DefaultMaxStack())
}

func readItem(f *fields, id string, def *engine.ItemDef) {
	def.ID = id
	itemKeys.readInto(f, def)
}

func readRecipe(f *fields, id string, def *engine.RecipeDef) {
	def.ID = id
	recipeKeys.readInto(f, def)
}

func readMob(f *fields, id string, def *engine.MobDef) {
	def.ID = id
	mobKeys.readInto(f, def)
}
