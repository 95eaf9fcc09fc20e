package engine

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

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
	}
	r.countMisses(new(int))
	defer r.countMisses(nil)
	// Each sort refers only to those before it, but for what linkItems resolves.
	fill(&r.effects, content.Effects, report, func(d EffectDef) string { return d.ID }, buildEffect)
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

// fill builds a catalog. A faulty definition is entered all the same, so that its users are not blamed too.
func fill[D, T any](c *catalog[T], defs []D, report reporter, idOf func(D) string, build func(D, reporter) T) {
	c.byID = make(map[string]T, len(defs))
	section := c.noun + "s"
	for _, def := range defs {
		id := idOf(def)
		report := report.at(section, id)
		if _, taken := c.byID[id]; taken {
			report.errorf("%s %q is defined twice", c.noun, id)
			continue
		}
		if id == "" || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
			report.errorf("the ID %q must be text without control characters, and not empty", id)
		}
		c.byID[id] = build(def, report)
	}
	c.ids = slices.Sorted(maps.Keys(c.byID))
}

func buildEffect(def EffectDef, _ reporter) Effect {
	def.Name = cmp.Or(def.Name, def.ID)
	if def.Apply == nil {
		def.Apply = AddThenMultiply(nil, nil)
	}
	return Effect{&effectDef{def, true}}
}

func (r *GameRules) buildItem(def ItemDef, report reporter) Item {
	item := &itemDef{ItemDef: def, maxStack: def.MaxStack.Or(def.Kind.DefaultMaxStack())}
	item.Name = cmp.Or(def.Name, def.ID)
	item.Effects = nil
	item.Aliases = nil
	item.Drops.value = nil
	if def.Kind == KindUnknown || int(def.Kind) >= len(kindNames) {
		report.at("kind").errorf("kind must be one of: %s", strings.Join(ItemKindNames(), ", "))
	}
	if !report.inRange("max_stack", item.maxStack, 1, MaxStackSize) {
		item.maxStack = MaxStackSize
	}
	blockKind := KindPlaceable
	if def.Kind == KindChest {
		blockKind = KindChest
	}
	for _, field := range []struct {
		name           string
		kind           ItemKind
		n, least, most int
	}{
		{"capacity", KindChest, def.Capacity, 1, MaxSlots},
		{"damage", KindWeapon, def.Damage, 0, MaxStat},
		{"mining_power", KindWeapon, def.MiningPower, 0, MaxStat},
		{"defense", KindArmor, def.Defense, 0, MaxStat},
		{"heal", KindConsumable, def.Heal, 0, MaxStat},
		{"hardness", blockKind, def.Hardness, 0, MaxStat},
	} {
		if def.Kind == field.kind {
			report.inRange(field.name, field.n, field.least, field.most)
		} else if field.n != 0 {
			report.at(field.name).errorf("%s is only for the kind %q", field.name, field.kind)
		}
	}
	if len(def.Effects) > 0 {
		item.effects = r.buildItemEffects(def, report.at("effects"))
	}
	def.Look.check(report)
	return Item{item}
}

// linkItems resolves what items say of other items.
func (r *GameRules) linkItems(defs []ItemDef, report reporter) {
	r.aliases = map[string]Item{}
	for _, def := range defs {
		item := r.items.byID[def.ID]
		if def.Drops.given {
			report := report.at("items", def.ID, "drops")
			item.def.drops = r.buildDrops(def.Drops.value, report)
			if def.Kind != KindPlaceable {
				report.errorf("drops is only for the kind %q", KindPlaceable)
			}
		}
		for i, alias := range def.Aliases {
			if other := cmp.Or(r.items.byID[alias], r.aliases[alias]); other != (Item{}) {
				report.at("items", def.ID, "aliases").index(i).errorf("the alias %q already stands for the item %s", alias, other)
			}
			r.aliases[alias] = item
		}
	}
}

func (r *GameRules) buildItemEffects(def ItemDef, report reporter) (effects []TimedEffect) {
	if def.Kind != KindConsumable && !def.Kind.IsGear() {
		report.errorf("effects are only for consumables, weapons, armor and equipment")
		return nil
	}
	if len(def.Effects) > MaxEffects {
		report.errorf("%d effects are more than the limit of %d", len(def.Effects), MaxEffects)
		return nil
	}
	for i, spec := range def.Effects {
		report := report.index(i)
		effect, err := r.effects.find(spec.Effect)
		report.ok(err, "effect")
		if value := spec.Value.Or(1); !finite(value) {
			report.at("value").errorf("value is %v; it must be a finite number", value)
		}
		switch duration, given := spec.Duration.Get(); {
		case def.Kind.IsGear() && given:
			report.at("duration").errorf("gear acts for as long as it is worn, so its effects take no duration")
		case given:
			report.ok(duration.check(), "duration")
		case def.Kind == KindConsumable:
			report.at("duration").errorf(`a consumable's effect needs a duration: ticks, "till_death" or "permanent"`)
		}
		effects = append(effects, TimedEffect{Modifier{effect, unsignedZero(spec.Value.Or(1))}, spec.Duration.Or(Permanent)})
	}
	return effects
}

func (r *GameRules) buildRecipe(def RecipeDef, report reporter) Recipe {
	recipe := &recipeDef{RecipeDef: def}
	recipe.Name = cmp.Or(def.Name, def.ID)
	recipe.Inputs = nil
	if len(def.Inputs) == 0 {
		report.at("inputs").errorf("inputs must name at least one item")
	}
	for _, id := range slices.Sorted(maps.Keys(def.Inputs)) {
		item, err := r.items.find(id)
		report.ok(err, "inputs", id)
		if count := def.Inputs[id]; count < 1 || count > MaxSlots*MaxStackSize {
			report.ok(checkRange("the count of "+id, count, 1, MaxSlots*MaxStackSize), "inputs", id)
		}
		recipe.inputs = append(recipe.inputs, Ingredient{item, def.Inputs[id]})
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
		recipe.station, err = r.placeable(def.Station)
		report.ok(err, "station")
	}
	return Recipe{recipe}
}

func (r *GameRules) buildMob(def MobDef, report reporter) MobTemplate {
	def.Stats.checkAsBase(func(stat, problem string) { report.at(stat).errorf("%s", problem) })
	def.Look.check(report)
	def.Name, def.Stats = cmp.Or(def.Name, def.ID), def.Stats.floored()
	drops := r.buildDrops(def.Drops, report.at("drops"))
	def.Drops = nil
	return MobTemplate{&mobDef{def, true, drops}}
}

var colorPattern = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)

func (l Look) check(report reporter) {
	first, size := utf8.DecodeRuneInString(l.Glyph)
	isBase := func(r rune) bool { return !unicode.IsMark(r) }
	if l.Glyph != "" && (first == utf8.RuneError || !unicode.IsGraphic(first) || strings.ContainsFunc(l.Glyph[size:], isBase)) {
		report.at("glyph").errorf("glyph is %q; it must be one visible character", l.Glyph)
	}
	if l.Color != "" && !colorPattern.MatchString(l.Color) {
		report.at("color").errorf(`color is %q; it must look like "#80c0ff"`, l.Color)
	}
}
