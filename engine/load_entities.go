package engine

import (
	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// loadEntity admits a player who is in, or a mob.
func (l *loader) loadEntity(s *savedEntity) {
	w := &l.world
	e := l.entity(s, l.ids[s.ID])
	// From format 2 on, an entity may be in a block that was not solid when it came.
	if e == nil || (l.header.Format == 1 && !l.ok(w.checkUnfilled(e.at.Cell()))) {
		return
	}
	e.resume(w.tick)
	l.entities = append(l.entities, e)
	l.ids[s.ID] = w.register(e, arrival(len(l.entities)))
	if e.hp == 0 {
		l.dead[s.ID] = true
	}
}

// indexEntities builds the large indexes at once, which takes a fraction of the time of growing them.
func (l *loader) indexEntities() {
	l.world.entities = populationOf(l.entities)
	l.world.ids = persist.FromMap(l.ids)
	l.ids = nil
}

func (l *loader) loadAbsent(s *savedEntity) {
	e := l.entity(s, l.world.holderOf(s.ID))
	if e != nil && l.require(e.isPlayer() && e.hp > 0, "it is not a living player") {
		l.world.keepAbsent(e)
	}
}

// entity returns a saved player or mob that may enter the world, or nil after a fault. The rival is
// whatever has its ID already.
func (l *loader) entity(s *savedEntity, rival holder) *Entity {
	l.ok(rival.checkFree(s.ID))
	l.ok(checkRange("hp", s.HP, 0, MaxStat))
	l.require(s.Carry > -million && s.Carry < million && s.Moved >= 0, "carry or moved is out of range")
	l.require(len(s.Effects) <= MaxEffects, "it has more than %d effects", MaxEffects)
	if !l.require((s.Mob == "") != (s.Player == nil), "it must be either a mob or a player") {
		return nil
	}
	var e *Entity
	if s.Player != nil {
		e = l.player(s.ID, s.Player)
	} else {
		e = newMob(l.mob(s.Mob), s.ID, Position{})
	}
	e.at = l.position(s.At)
	e.extras = l.extras(&s.savedExtras, e.isPlayer())
	if e.isPlayer() {
		e.takeStatsOf(l.rules)
	}
	e.hp = s.HP
	e.carry = s.Carry
	e.moved = unsignedZero(s.Moved)
	each(l, "effects", s.Effects, func(saved *savedEffect) {
		duration, named := ParseDuration(saved.Lasts)
		if !named {
			duration = Duration(min(saved.Ticks, MaxWhole+1))
		}
		added, err := e.addEffect(TimedEffect{l.modifier(saved), duration})
		l.require(l.ok(err) && added, "it is there twice")
	})
	switch {
	case l.err != nil:
		return nil
	case e.inert():
		// With no template to say otherwise, nothing may cut its HP.
		e.stats = &EntityStats{MaxHP: max(e.hp, 1)}
	default:
		l.restat(e, s.Stats)
	}
	return e
}

func (l *loader) player(id string, s *savedPlayer) *Entity {
	base := EntityStats{Attack: 1, MaxHP: s.MaxHP, Speed: s.Speed, Regeneration: s.Regeneration, Reach: s.Reach}
	base.checkAsBase(func(_, problem string) { l.require(false, "%s", problem) })
	l.ok(checkLabel("name", s.Name))
	_, taken := l.world.names.bearer(s.Name)
	l.require(!taken, "two players are named %q", s.Name)
	l.ok(checkRange("capacity", s.Capacity, len(s.Inventory), MaxSlots))
	l.ok(checkRange("equipment_slots", s.EquipmentSlots, len(s.Equipment), MaxSlots))
	e := &Entity{
		profile:   &profile{id: id, name: s.Name, base: base.floored(), respawn: l.position(s.Respawn)},
		cursor:    l.stack(s.Cursor, 0),
		inventory: Chest{slots: l.slots(s.Inventory, 0), capacity: int32(s.Capacity)},
		gear:      newGear(s.EquipmentSlots),
	}
	e.gear.weapon.slots = l.slots([]*savedStack{s.Weapon}, 0)
	e.gear.armor.slots = l.slots([]*savedStack{s.Armor}, 0)
	e.gear.equipment.slots = l.slots(s.Equipment, 0)
	return e
}

// slots loads stacks that lie within depth chests.
func (l *loader) slots(saved []*savedStack, depth int) []ItemStack {
	if len(saved) == 0 || !l.require(len(saved) <= MaxSlots && depth <= MaxChestDepth, "a chest has too many slots or lies too deep") {
		return nil
	}
	slots := make([]ItemStack, len(saved))
	for i, stack := range saved {
		slots[i] = l.stack(stack, depth)
	}
	if _, stacks := measure(slots); depth > 0 && stacks > MaxChestStacks {
		l.require(false, "a chest holds more than %d stacks", MaxChestStacks)
	}
	return trimmed(slots)
}

func (l *loader) stack(s *savedStack, depth int) ItemStack {
	if s == nil {
		return ItemStack{}
	}
	l.ok(checkRange("count", s.Count, 1, MaxStackSize))
	l.require(s.Count == 1 || len(s.Slots) == 0, "a stack of several chests has contents")
	l.require(len(s.Enchantments) <= MaxEffects, "an item has more than %d effects", MaxEffects)
	var enchantments []Modifier
	each(l, "enchantments", s.Enchantments, func(saved *savedEffect) { enchantments = append(enchantments, l.modifier(saved)) })
	m, err := newMarks(s.Label, Optional[float64]{orZero(s.Bar), s.Bar != nil}, s.Data.Table)
	l.ok(err)
	return ItemStack{item: l.item(s.Item), count: s.Count}.detailed(enchantments, l.slots(s.Slots, depth+1), m)
}

func (l *loader) modifier(s *savedEffect) Modifier {
	effect := resolve(l, &l.rules.effects, l.effects, s.Effect, func(id string) Effect {
		return Effect{&effectDef{EffectDef: EffectDef{ID: id, Name: id}}}
	})
	return Modifier{effect, unsignedZero(s.Value)}
}

func (l *loader) item(id string) Item {
	if renamed, ok := l.rules.aliases[id]; ok {
		return renamed
	}
	return resolve(l, &l.rules.items, l.items, id, func(id string) Item {
		return Item{&itemDef{ItemDef: ItemDef{ID: id, Name: id}, maxStack: 1}}
	})
}

func (l *loader) mob(id string) MobTemplate {
	return resolve(l, &l.rules.mobs, l.mobs, id, func(id string) MobTemplate {
		return MobTemplate{&mobDef{MobDef: MobDef{ID: id, Name: id}}}
	})
}

// resolve returns the definition with an ID, or the one stand-in for it.
func resolve[T any](l *loader, c *catalog[T], standIns map[string]T, id string, newStandIn func(id string) T) T {
	found, ok := c.byID[id]
	if !ok {
		found, ok = standIns[id]
		if !ok {
			l.ok(checkLabel("the ID of each "+c.noun, id))
			found = newStandIn(id)
			standIns[id] = found
		}
	}
	return found
}
