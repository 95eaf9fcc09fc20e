package simulation_test

import (
	"github.com/sandboxctl/sandboxctl/engine"
)

func (t *turn) leave(r engine.Leave) {
	if p := t.player(r.Actor); p != nil {
		t.remove(p.ID)
		t.absent[p.ID] = p
	}
}

func (t *turn) join(r engine.Join) {
	p, returning := t.absent[r.Actor]
	delete(t.absent, r.Actor)
	t.needFreeID(r.Actor)
	if !returning {
		p = &entity{
			ID: r.Actor, Name: r.Actor, IsPlayer: true, At: t.spawn, Respawn: r.At.Or(t.spawn), HP: engine.MaxStat,
			Base: engine.EntityStats{Attack: 1, MaxHP: 20, Speed: 1, Reach: 4},
			Containers: map[string]slots{
				"inventory": make(slots, 36), "equipment": make(slots, 4), "weapon": make(slots, 1), "armor": make(slots, 1),
			},
			gauges: map[string]gauge{},
		}
		for _, def := range stats {
			if def.Max != (engine.Optional[int]{}) {
				p.gauges[def.ID] = gauge{value: engine.MaxStat}
			}
		}
	}

	p.Name = r.Name.Or(p.Name)
	for _, other := range t.everyone() {
		t.need(!other.IsPlayer || other.Name != p.Name, engine.DuplicateName)
	}
	p.At, p.Respawn = r.At.Or(t.landing(p.At)), r.Respawn.Or(p.Respawn)
	t.needStandable(p.At)
	t.need(t.contains(p.Respawn), engine.OutOfBounds)

	base := &p.Base
	base.MaxHP, base.Regeneration = r.MaxHP.Or(base.MaxHP), r.Regeneration.Or(base.Regeneration)
	base.Speed, base.Reach = r.Speed.Or(base.Speed), r.Reach.Or(base.Reach)
	t.need(base.MaxHP > 0 && base.Speed >= 0 && base.Reach >= 0 && r.HP.Or(1) > 0, engine.BadRequest)

	t.equip(p, r)
	if hp, given := r.HP.Get(); given {
		p.HP, p.carry = hp, 0 // The fraction goes with the HP that is replaced.
	}
	p.setHP(p.HP)
	t.admit(p)
	t.entered(p)
}

func (t *turn) equip(p *entity, r engine.Join) {
	held := p.Containers
	inventory, equipment := held["inventory"], held["equipment"]
	capacity, equipmentSlots := r.Capacity.Or(len(inventory)), r.EquipmentSlots.Or(len(equipment))
	if specs, given := r.Inventory.Get(); given {
		inventory = t.stacks(specs)
		t.need(len(specs) <= capacity, engine.BadRequest)
	}
	if ids, given := r.Equipment.Get(); given {
		equipment = t.gear("equipment", ids...)
		t.need(len(ids) <= equipmentSlots, engine.BadRequest)
	}
	held["inventory"], held["equipment"] = t.fit(inventory, capacity), t.fit(equipment, equipmentSlots)
	if id, given := r.Weapon.Get(); given {
		held["weapon"] = t.gear("weapon", id)
	}
	if id, given := r.Armor.Get(); given {
		held["armor"] = t.gear("armor", id)
	}
	if spec, given := r.Cursor.Get(); given {
		p.Cursor = t.stack(spec)
	}
}

// fit lays stacks out in so many slots, and loses none.
func (t *turn) fit(stacks slots, capacity int) slots {
	row := make(slots, capacity)
	t.need(!stacks[copy(row, stacks):].inUse(), engine.BadRequest)
	return row
}

func (t *turn) gear(container string, ids ...string) (row slots) {
	for _, id := range ids {
		row = append(row, t.stack(engine.StackSpec{Item: id}))
		t.need(id == "" || items[id].Kind == gearKinds[container], engine.WrongKind)
	}
	return row
}

func (t *turn) stacks(specs []engine.StackSpec) (row slots) {
	for _, spec := range specs {
		row = append(row, t.stack(spec))
	}
	return row
}

func (t *turn) stack(spec engine.StackSpec) stack {
	_, known := items[spec.Item]
	if spec.Item == "" || !t.need(known, engine.UnknownItem) {
		return stack{}
	}
	s := newStack(spec.Item, spec.Count.Or(1))
	t.need(s.Count >= 0 && s.Count <= stackSize(s.Item), engine.BadRequest)
	s.marks = marks{spec.Label, spec.Bar, notesIn(spec.Data)}
	t.need(spec.Bar.Or(0) <= 1, engine.BadRequest)
	if len(spec.Slots) > 0 {
		s.Slots = t.fit(t.stacks(spec.Slots), len(s.Slots))
		t.need(s.depth() <= 8, engine.NoRoom)
	}
	for _, enchantment := range spec.Enchantments {
		s.Enchantments = append(s.Enchantments, t.modifier(enchantment.Effect, enchantment.Value))
	}
	return s.less(0)
}
