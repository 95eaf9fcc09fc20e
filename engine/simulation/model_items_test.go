package simulation_test

import (
	"github.com/sandboxctl/sandboxctl/engine"
)

func (t *turn) container(p *entity, id string) (row slots, found bool) {
	if row, own := p.Containers[id]; own {
		return row, true
	}
	placed, found := t.chests[id]
	if t.need(found, engine.UnknownContainer) {
		t.need(p.reaches(corner(placed.Cell)), engine.OutOfReach)
	}
	return placed.Slots, found
}

func (t *turn) placeOf(p *entity, container string) engine.Position {
	placed, isChest := t.chests[container]
	if isChest {
		return corner(placed.Cell)
	}
	return p.At
}

// holder returns the player, unless there is none or their cursor is empty.
func (t *turn) holder(id string) *entity {
	if p := t.player(id); p != nil && t.need(!p.Cursor.empty(), engine.CursorEmpty) {
		return p
	}
	return nil
}

func (t *turn) store(r engine.Store) {
	p := t.player(r.Actor)
	if p == nil {
		return
	}
	held := p.Cursor
	t.need(!held.empty(), engine.CursorEmpty)
	row, found := t.container(p, r.Container)
	if !found {
		return
	}
	if kind, filtered := gearKinds[r.Container]; filtered {
		t.need(items[held.Item].Kind == kind, engine.WrongKind)
	}
	if _, placed := t.chests[r.Container]; placed {
		t.need(1+held.depth() <= 8, engine.NoRoom)
	}
	if i, swap := r.Index.Get(); !swap {
		p.Cursor = row.add(held)
		t.need(p.Cursor.Count < held.Count, engine.NoRoom)
		t.emit("stored", p, held.Item, held.Count-p.Cursor.Count, t.placeOf(p, r.Container))
	} else if t.need(i >= 0 && i < len(row), engine.BadSlot) {
		p.Cursor, row[i] = row[i], held
		t.emit("stored", p, held.Item, held.Count, t.placeOf(p, r.Container))
	}
	p.setHP(p.HP)
}

func (t *turn) loot(r engine.Loot) {
	p := t.player(r.Actor)
	if p == nil {
		return
	}
	t.need(p.Cursor.empty(), engine.CursorFull)
	row, found := t.container(p, r.Container)
	if found && t.need(r.Index >= 0 && r.Index < len(row), engine.BadSlot) && t.need(!row[r.Index].empty(), engine.EmptySlot) {
		p.Cursor, row[r.Index] = row[r.Index], stack{}
		p.setHP(p.HP)
		t.emit("looted", p, p.Cursor.Item, p.Cursor.Count, t.placeOf(p, r.Container))
	}
}

func (t *turn) craft(r engine.Craft) {
	recipe, known := recipes[r.Recipe]
	t.need(known, engine.UnknownRecipe)
	p := t.player(r.Actor)
	if p == nil {
		return
	}
	t.need(p.Cursor.empty(), engine.CursorFull)
	if recipe.Station != "" {
		_, found := t.nearest(p.At, func(c engine.Cell) bool { return t.blocks[c] == recipe.Station && p.reaches(corner(c)) })
		t.need(found, engine.NoStation)
	}
	for item, count := range recipe.Inputs {
		t.need(p.Containers["inventory"].take(item, count), engine.MissingIngredients)
	}
	p.Cursor = newStack(recipe.Output, recipe.Count.Or(1))
	t.emit("crafted", p, p.Cursor.Item, p.Cursor.Count, p.At)
}

func (t *turn) consume(r engine.Consume) {
	p := t.holder(r.Actor)
	if p == nil || !t.need(items[p.Cursor.Item].Kind == engine.KindConsumable, engine.WrongKind) {
		return
	}
	def := items[p.Cursor.Item]
	t.emit("consumed", p, p.Cursor.Item, 0, p.At)
	p.Cursor = p.Cursor.less(1)
	for _, effect := range def.Effects {
		p.addEffect(timedEffect{modifier{effect.Effect, effect.Value.Or(1)}, effect.Duration.Or(0)})
	}
	before := p.HP
	p.setHP(p.HP + def.Heal)
	if p.HP > before {
		t.announce(engine.Event{Name: "heal", Target: p.ID, Amount: p.HP - before, At: engine.Some(p.At)})
	}
}

// use knows the one hook that the game has: see zap.
func (t *turn) use(r engine.Use) {
	p, target := t.holder(r.Actor), t.entity(r.Target.Or(r.Actor))
	t.need(target != nil, engine.UnknownEntity)
	if p != nil && t.need(p.Cursor.Item == "wand", engine.WrongKind) && target != nil {
		t.emit("used", p, "wand", 0, p.At)
		t.damage(target, zapDamage, engine.Agent{Cause: "game"})
		t.need(t.draw() >= zapMisfires, engine.Refused)
	}
}

func (t *turn) enchant(r engine.Enchant) {
	enchantment := t.modifier(r.Effect, r.Value)
	if p := t.holder(r.Target); p != nil {
		t.need(isGear(p.Cursor.Item) && p.Cursor.Count == 1, engine.WrongKind)
		p.Cursor.Enchantments = append(p.Cursor.Enchantments, enchantment)
	}
}
