package engine

import "slices"

// PurgeUnknown returns the state without anything that [WorldState.Unknown] lists. Known items inside
// an unknown chest are not lost: they fall to the ground, as far as the pile there has room.
func (w WorldState) PurgeUnknown() WorldState {
	p := purger{world: w}
	for key, pile := range w.ground.All() {
		pile.slots = slices.DeleteFunc(p.slots(pile.slots), ItemStack.IsEmpty)
		p.world.putPile(key.cell(), pile)
		p.spill(key.cell())
	}
	for _, chest := range w.chests.All() {
		purged := *chest
		purged.Contents.slots = p.slots(chest.Contents.slots)
		p.world.putChest(&purged)
		p.spill(chest.Cell)
	}
	for cell, block := range w.blocks.all() {
		if block.Kind() == KindUnknown {
			p.stack(p.world.clearCell(cell))
			p.spill(cell)
		}
	}
	for e := range w.Entities() {
		if e.inert() && e.hp > 0 { // a dead one is about to go anyway
			p.world.dismiss(&e)
		} else {
			p.world.entities.store(p.entity(e))
		}
	}
	for _, record := range w.absent.All() {
		p.world.keepAbsent(p.entity(*record))
	}
	for name := range w.packs.Keys() {
		if !w.config.rules.hasPack(name) {
			p.world.packs = p.world.packs.Delete(name)
		}
	}
	return p.world
}

type purger struct {
	world   WorldState
	orphans []ItemStack // from unknown chests, until they are spilt
}

func (p *purger) spill(c Cell) {
	for _, orphan := range p.orphans {
		_ = p.world.dropWhole(c, orphan) // a full pile is the stated limit
	}
	p.orphans = nil
}

func (p *purger) stack(s ItemStack) ItemStack {
	contents := p.slots(s.slots())
	if s.item.Kind() == KindUnknown {
		p.orphans = append(p.orphans, contents...)
		return ItemStack{}
	}
	return s.with(slices.DeleteFunc(s.Enchantments(), func(m Modifier) bool { return !m.Effect.Known() }), contents)
}

func (p *purger) slots(slots []ItemStack) []ItemStack {
	purged := make([]ItemStack, len(slots))
	for i, s := range slots {
		purged[i] = p.stack(s)
	}
	return trimmed(purged)
}

// entity needs no restat, since nothing unknown has any effect.
func (p *purger) entity(e Entity) *Entity {
	e.removeEffects(func(effect TimedEffect) bool { return !effect.Effect.Known() })
	if e.isPlayer() {
		e.cursor = p.stack(e.cursor)
		e.gear = new(*e.gear)
		for _, chest := range []*Chest{&e.inventory, &e.gear.weapon, &e.gear.armor, &e.gear.equipment} {
			chest.slots = p.slots(chest.slots)
		}
		p.spill(e.at.Cell())
	}
	return &e
}
