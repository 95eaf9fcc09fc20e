package simulation_test

import (
	"github.com/sandboxctl/sandboxctl/engine"
)

func (t *turn) open(p *entity, id string) (b box, found bool) {
	container := engine.Container{ID: p.ID, Section: id}
	if p.Containers[id] == nil {
		placed, isChest := t.chests[id]
		if !t.need(isChest, engine.UnknownContainer) {
			return b, false
		}
		t.need(p.reaches(corner(placed.Cell)), engine.OutOfReach)
		t.succeeds(t.permitOpen(id, engine.Agent{By: p.ID, Cause: t.request.Type()}))
		container = engine.Container{ID: id}
	}
	b, err := t.box(container)
	return b, err == nil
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
	b, found := t.open(p, r.Container)
	if !found {
		return
	}
	t.need(b.takesKind(held.Item), engine.WrongKind)
	t.need(!t.tooDeep(b, held), engine.NoRoom)
	stored := held.Count
	i, swap := r.Index.Get()
	if !swap {
		for !p.Cursor.empty() && t.addOne(b, held) {
			p.Cursor = p.Cursor.less(1)
		}
		stored -= p.Cursor.Count
		t.need(stored > 0, engine.NoRoom)
	} else if t.need(i >= 0 && i < len(b.slots), engine.BadSlot) && t.need(b.admits(i, held.Item), engine.WrongKind) {
		p.Cursor, b.slots[i] = b.slots[i], held
	}
	script{turn: t}.putBack(b)
	t.emit("stored", p, held.Item, stored, t.placeOf(p, r.Container))
}

func (t *turn) loot(r engine.Loot) {
	p := t.player(r.Actor)
	if p == nil {
		return
	}
	t.need(p.Cursor.empty(), engine.CursorFull)
	b, found := t.open(p, r.Container)
	row := b.slots
	if found && t.need(r.Index >= 0 && r.Index < len(row), engine.BadSlot) && t.need(!row[r.Index].empty(), engine.EmptySlot) {
		p.Cursor, row[r.Index] = row[r.Index], stack{}
		script{turn: t}.putBack(b)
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
		_, found := t.nearest(p.At, func(c engine.Cell) bool { return matches(recipe.Station, t.blocks[c]) && p.reaches(corner(c)) })
		t.need(found, engine.NoStation)
	}
	t.need(p.Containers["inventory"].takeInputs(recipe.Inputs, matches), engine.MissingIngredients)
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
	t.heal(p, def.Heal)
}

// use knows the one on_use hook that the game has: see zap.
func (t *turn) use(r engine.Use) {
	p, target := t.holder(r.Actor), t.entity(r.Target.Or(r.Actor))
	t.need(target != nil, engine.UnknownEntity)
	if p != nil && t.need(p.Cursor.Item == "wand", engine.WrongKind) && target != nil {
		t.emit("used", p, "wand", 0, p.At)
		_, err := script{turn: t, pack: "game"}.DamageBy(target.ID, zapDamage, engine.Agent{})
		t.succeeds(err)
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
