package simulation_test

import (
	"github.com/sandboxctl/sandboxctl/engine"
)

// roll returns the drops that come up. Their counts may exceed a stack.
// A sure one takes no random number.
func (t *turn) roll(drops []engine.DropSpec) (rolled []stack) {
	for _, drop := range drops {
		if chance := drop.Chance.Or(1); chance == 1 || t.draw() < chance {
			rolled = append(rolled, stack{Item: drop.Item, Count: drop.Count.Or(1)})
		}
	}
	return rolled
}

func (t *turn) mine(r engine.Mine) {
	p, cell := t.player(r.Actor), cellOf(r.At)
	t.need(t.contains(r.At), engine.OutOfBounds)
	t.need(t.filled(r.At), engine.NoBlock)
	if p == nil {
		return
	}
	block := t.blocks[cell]
	t.need(p.reaches(r.At), engine.OutOfReach)
	t.need(items[p.Containers["weapon"][0].Item].MiningPower >= items[block].Hardness, engine.TooHard)
	t.succeeds(t.allowBlock(cell, "", engine.Agent{By: r.Actor, Cause: "mine"}, false))
	mined, _ := t.replaceBlock(cell, stack{}, "")
	t.emit("mined", p, block, 0, corner(cell))

	gained := slots{mined}
	if drops, replaced := items[block].Drops.Get(); replaced {
		gained = nil
		for _, drop := range t.roll(drops) {
			gained = append(gained, inStacks(drop.Item, drop.Count)...)
			t.emit("found", p, drop.Item, drop.Count, corner(cell))
		}
	}
	for _, s := range gained {
		t.need(p.Containers["inventory"].add(s).empty(), engine.NoRoom)
	}
}

func (t *turn) place(r engine.Place) {
	p, cell := t.player(r.Actor), cellOf(r.At)
	old := t.blocks[cell]
	t.need(t.contains(r.At), engine.OutOfBounds)
	if p == nil {
		return
	}
	held := p.Cursor
	t.need(old == "" || (items[old].Replaceable && old != held.Item), engine.Blocked)
	t.need(p.reaches(r.At), engine.OutOfReach)
	t.need(!held.empty(), engine.CursorEmpty)
	t.succeeds(checkBlock(held.Item))
	t.succeeds(t.allowBlock(cell, held.Item, engine.Agent{By: r.Actor, Cause: "place"}, false))
	id, named := r.ID.Get()
	if named && items[held.Item].Kind == engine.KindChest && id != t.chestAt(cell) {
		t.needFreeID(id)
	}
	replaced, id := t.replaceBlock(cell, held, id)
	t.spill(cell, replaced.Slots)
	if id != "" {
		t.output = object{"id": id}
	}
	t.emit("placed", p, held.Item, 0, corner(cell))
	p.Cursor = held.less(1)
}

// A stack tops up its like anywhere in the pile, and only the rest goes on top.
func (t *turn) pileUp(cell engine.Cell, s stack) {
	pile := t.ground[cell]
	for i := range pile {
		s = pile[i].topUp(s)
	}
	if !s.empty() {
		t.ground[cell] = append(pile, s)
	}
}

func (t *turn) drop(r engine.Drop) {
	p := t.player(r.Actor)
	if p == nil {
		return
	}
	at := r.At.Or(p.At)
	t.needStandable(at)
	t.need(p.reaches(at), engine.OutOfReach)
	t.need(!p.Cursor.empty(), engine.CursorEmpty)
	t.emit("dropped", p, p.Cursor.Item, p.Cursor.Count, corner(cellOf(at)))
	t.pileUp(cellOf(at), p.Cursor)
	p.Cursor = stack{}
}

func (t *turn) pickUp(r engine.PickUp) {
	p := t.player(r.Actor)
	if p == nil {
		return
	}
	t.need(p.Cursor.empty(), engine.CursorFull)
	at := r.At.Or(p.At)
	// A pile in the player's own cell is the nearest, even if another cell's corner is closer.
	if _, given := r.At.Get(); !given && len(t.ground[cellOf(at)]) == 0 {
		cell, found := t.nearest(p.At, func(c engine.Cell) bool { return len(t.ground[c]) > 0 && p.reaches(corner(c)) })
		at = corner(cell)
		if !t.need(found, engine.NothingHere) {
			return
		}
	}
	t.need(t.contains(at), engine.OutOfBounds)
	t.need(p.reaches(at), engine.OutOfReach)
	pile := t.ground[cellOf(at)]
	if !t.need(len(pile) > 0, engine.NothingHere) {
		return
	}
	p.Cursor, t.ground[cellOf(at)] = pile[len(pile)-1], pile[:len(pile)-1]
	if len(pile) == 1 {
		delete(t.ground, cellOf(at))
	}
	t.emit("picked_up", p, p.Cursor.Item, p.Cursor.Count, corner(cellOf(at)))
}
