package engine

import (
	"cmp"
	"strings"
)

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
