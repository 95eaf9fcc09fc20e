package engine

import (
	"cmp"
	"slices"
	"strings"
)

func (r *GameRules) buildItem(def ItemDef, report reporter) Item {
	checkBlockKeys(&def, report)
	if len(def.Sections) > 0 && def.Kind == KindChest {
		if def.Capacity != 0 {
			report.at("sections").errorf("give either capacity or sections, not both")
		}
		def.Capacity = sectionsCapacity(def.Sections, report.at("sections"))
	}
	r.reactive.neighbors = r.reactive.neighbors || def.OnNeighbor.exists()
	r.reactive.entering = r.reactive.entering || def.OnEnter.exists()
	item := &itemDef{ItemDef: def, maxStack: def.MaxStack.Or(def.Kind.DefaultMaxStack())}
	item.Name = cmp.Or(def.Name, def.ID)
	item.Effects = nil
	item.Aliases = nil
	item.Sections = slices.Clone(def.Sections)
	item.Drops.value = nil
	if def.Kind == KindUnknown || int(def.Kind) >= len(kindNames) {
		report.at("kind").errorf("kind must be one of: %s", strings.Join(ItemKindNames(), ", "))
	}
	if !report.inRange("max_stack", item.maxStack, 1, MaxStackSize) {
		item.maxStack = MaxStackSize
	}
	item.plainStack = item.maxStack
	blockKind := KindPlaceable
	if def.Kind == KindChest {
		blockKind = KindChest
		item.plainStack = 0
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
	r.items.aliases = r.aliases
	for _, def := range defs {
		item := r.items.byID[def.ID]
		item.def.Tags = r.enterTags(def.Tags, def.ID, item, report.at("items", def.ID))
		for i, alias := range def.Aliases {
			if other := cmp.Or(r.items.byID[alias], r.aliases[alias]); other != (Item{}) {
				report.at("items", def.ID, "aliases").index(i).errorf("the alias %q already stands for the item %s", alias, other)
			}
			r.aliases[alias] = item
		}
	}
	for _, def := range defs {
		item := r.items.byID[def.ID]
		item.def.sections = r.buildSections(def.Sections, report.at("items", def.ID, "sections"))
		if def.Drops.given {
			report := report.at("items", def.ID, "drops")
			item.def.drops = r.buildDrops(def.Drops.value, report)
			if !def.Kind.IsPlaceable() {
				report.errorf("drops is only for the kinds %q and %q", KindPlaceable, KindChest)
			}
		}
	}
}

// checkBlockKeys reports the keys of living blocks that an item cannot use.
func checkBlockKeys(def *ItemDef, report reporter) {
	for _, key := range []struct {
		name        string
		used, chest bool
	}{
		{"solid", def.Passable, false},
		{"replaceable", def.Replaceable, false},
		{"timer", def.Timer != TimerSpec{}, false},
		{"on_interact", def.OnInteract.exists(), false},
		{"on_timer", def.OnTimer.exists(), false},
		{"on_add", def.OnAdd.exists(), false},
		{"on_remove", def.OnRemove.exists(), false},
		{"on_neighbor", def.OnNeighbor.exists(), false},
		{"on_enter", def.OnEnter.exists(), false},
		{"on_change", def.OnChange.exists(), true},
		{"sections", len(def.Sections) > 0, true},
	} {
		switch {
		case key.used && key.chest && def.Kind != KindChest:
			report.at(key.name).errorf("%s is only for the kind %q", key.name, KindChest)
		case key.used && !def.Kind.IsPlaceable():
			report.at(key.name).errorf("%s is only for the kinds %q and %q", key.name, KindPlaceable, KindChest)
		}
	}
	if def.Replaceable && !def.Passable {
		report.at("replaceable").errorf("replaceable needs solid = false")
	}
	def.Timer.check(def.OnTimer, report)
}

// isLiving reports whether a chest uses any key that the first release lacked.
func (d *itemDef) isLiving() bool {
	return len(d.sections) > 0 || d.Passable ||
		slices.ContainsFunc([]Hook{d.OnInteract, d.OnTimer, d.OnAdd, d.OnRemove, d.OnNeighbor, d.OnEnter, d.OnChange}, Hook.exists)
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
