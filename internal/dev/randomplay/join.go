package randomplay

import "github.com/sandboxctl/sandboxctl/engine"

// join mostly lets a player who has left come back as they were, and equips any other at random.
func (t turn) join() engine.Join {
	g := t.Generator
	if absent := t.world.AbsentPlayers(); len(absent) > 0 && t.oneIn(2) {
		return engine.Join{Actor: idOf(g, absent)}
	}
	return engine.Join{
		Actor:          t.label("player", 3),
		Name:           maybe(g, 6, t.label("player", 4)),
		At:             maybe(g, 3, t.anywhere()),
		Respawn:        maybe(g, 3, t.anywhere()),
		HP:             maybe(g, 4, t.random.IntN(25)),
		MaxHP:          maybe(g, 3, t.random.IntN(30)),
		Speed:          maybe(g, 2, oneOf(g, 0.5, 2, 3)),
		Regeneration:   maybe(g, 2, oneOf(g, 0.1, 0.3, 1, -0.5)),
		Reach:          maybe(g, 2, oneOf(g, 1.5, 6, 10)),
		Capacity:       maybe(g, 2, 7+t.random.IntN(8)),
		EquipmentSlots: maybe(g, 4, t.random.IntN(4)),
		Inventory:      engine.Some(t.stacks(8, 2)),
		Cursor:         maybe(g, 3, t.stack(2)),
		Weapon:         maybe(g, 3, pick(g, t.rules.Weapons()).ID()),
		Armor:          maybe(g, 3, pick(g, t.rules.Armors()).ID()),
		Equipment:      maybe(g, 3, []string{"", pick(g, t.rules.Equipment()).ID()}),
	}
}

func (t turn) stacks(count, depth int) []engine.StackSpec {
	specs := make([]engine.StackSpec, count)
	for i := range specs {
		specs[i] = t.stack(depth)
	}
	return specs
}

// stack returns an empty slot, or a stack in which chests nest at most depth deep.
func (t turn) stack(depth int) engine.StackSpec {
	item := pick(t.Generator, t.rules.Items(nil))
	spec := engine.StackSpec{Item: item.ID()}
	switch {
	case spec.Item == "" || t.oneIn(8):
		return engine.StackSpec{}
	case t.oneIn(200):
		spec.Count = engine.Some(item.MaxStack() + 1)
	case item.Kind() == engine.KindChest && depth > 0:
		spec.Slots = t.stacks(min(item.Capacity(), 3), depth-1)
	case item.Kind().IsGear() && t.oneIn(3):
		spec.Enchantments = []engine.EffectSpec{{Effect: idOf(t.Generator, t.rules.Effects()), Value: t.strength()}}
	default:
		spec.Count = engine.Some(1 + t.random.IntN(item.MaxStack()))
	}
	if t.modding {
		return t.marked(spec)
	}
	return spec
}
