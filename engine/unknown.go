package engine

import (
	"slices"
)

// Unknown counts, by ID, the things in a world that its rules do not define. They come from a save
// made under other rules, do nothing, and work again under rules that define them.
type Unknown struct {
	Items   map[string]int // held, stored or placed
	Mobs    map[string]int
	Effects map[string]int // on entities and as enchantments
	Packs   map[string]int // the top-level entries of each one's data, its timers, the things that it has data on, and 1 if it is installed
	Gauges  map[string]int // the players who have each
}

// IsEmpty reports whether the rules define everything.
func (u Unknown) IsEmpty() bool {
	return len(u.Items)+len(u.Mobs)+len(u.Effects)+len(u.Packs)+len(u.Gauges) == 0
}

// Unknown looks through the whole world for what its rules do not define.
func (w WorldState) Unknown() Unknown {
	u := &census{Unknown{Items: map[string]int{}, Mobs: map[string]int{}, Effects: map[string]int{}, Packs: map[string]int{}}, w.config.rules}
	for _, block := range w.blocks.all() {
		u.countStack(ItemStack{item: block, count: 1})
	}
	for _, a := range w.attachments.All() {
		u.countData(a.data)
	}
	for _, chest := range w.chests.All() {
		for _, stack := range chest.Contents.slots {
			stack.visit(u.countStack)
		}
	}
	for _, pile := range w.ground.All() {
		for _, stack := range pile.slots {
			stack.visit(u.countStack)
		}
	}
	for name, pack := range w.packs.All() {
		if !w.config.rules.hasPack(name) && !pack.isBlank() {
			u.Packs[name] += pack.data.Size() + pack.timerCount
			if pack.installed {
				u.Packs[name]++
			}
		}
	}
	for _, e := range w.entities.byArrival.All() {
		u.countEntity(e)
	}
	for _, e := range w.absent.All() {
		u.countEntity(e)
	}
	return u.Unknown
}

type census struct {
	Unknown
	rules *GameRules
}

func (u *census) countData(data packData) {
	for pack := range data.byPack.strings.Keys() {
		if !u.rules.hasPack(pack) {
			u.Packs[pack]++
		}
	}
}

func (u *census) countEntity(e *Entity) {
	if e.inert() {
		u.Mobs[e.Name()]++
	}
	for _, own := range e.effects {
		u.countEffect(own.Effect)
	}
	u.countData(e.extras.get().data)
	for _, g := range e.extras.get().gauges {
		if e.knowsGauge(g.id) {
			continue
		}
		if u.Gauges == nil {
			u.Gauges = map[string]int{}
		}
		u.Gauges[g.id]++
	}
	e.visitStacks(u.countStack)
}

func (u *census) countStack(stack ItemStack) {
	if stack.item.Kind() == KindUnknown {
		u.Items[stack.item.ID()] += stack.count
	}
	u.countData(stack.marks().data)
	for _, enchantment := range stack.enchantments() {
		u.countEffect(enchantment.Effect)
	}
}

func (u *census) countEffect(effect Effect) {
	if !effect.Known() {
		u.Effects[effect.ID()]++
	}
}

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
	for key, a := range w.attachments.All() {
		p.world.attach(key, w.blocks.at(key.cell()), attachment{a.data.known(w.config.rules), a.due})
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
			p.world.dropPack(name)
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
	m := s.marks()
	m.data = m.data.known(p.world.config.rules)
	return s.detailed(slices.DeleteFunc(s.Enchantments(), func(m Modifier) bool { return !m.Effect.Known() }), contents, m)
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
	if e.extras != nil {
		e.forgetWithheld()
		e.extras.data = e.extras.data.known(p.world.config.rules)
		e.extras.gauges = slices.DeleteFunc(e.extras.gauges, func(g gauge) bool { return !e.knowsGauge(g.id) })
	}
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
