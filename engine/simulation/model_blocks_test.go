package simulation_test

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// directions are up, left, right and down, which is reading order.
var directions = []engine.Cell{{Y: -1}, {X: -1}, {X: 1}, {Y: 1}}

func readingOrder(a, b engine.Cell) int { return cmp.Or(a.Y-b.Y, a.X-b.X) }

func step(from, by engine.Cell) engine.Cell { return engine.Cell{X: from.X + by.X, Y: from.Y + by.Y} }

// rectangle returns the cells from one corner to another, in reading order.
func rectangle(from, to engine.Position) (cells []engine.Cell) {
	a, b := cellOf(from), cellOf(to)
	for y := min(a.Y, b.Y); y <= max(a.Y, b.Y); y++ {
		for x := min(a.X, b.X); x <= max(a.X, b.X); x++ {
			cells = append(cells, engine.Cell{X: x, Y: y})
		}
	}
	return cells
}

func isSolid(item string) bool { return item != "" && !items[item].Passable }

// newID copies the engine's way of naming things, which the rules leave open.
func (w *world) newID(what string, cell engine.Cell) string {
	base := fmt.Sprintf("%s@%d,%d", what, cell.X, cell.Y)
	id, n := base, len(w.chests)+len(w.everyone())
	for stride := 1; w.anyone(id) != nil || w.chests[id].Slots != nil; stride *= 2 {
		id = fmt.Sprintf("%s#%d", base, n)
		n += stride
	}
	return id
}

// allowBlock returns why a cell may not come to hold an item. A chest that stays where it is is not opened.
func (t *turn) allowBlock(cell engine.Cell, item string, agent engine.Agent, chestStays bool) error {
	if isSolid(item) && slices.ContainsFunc(t.entities, func(e *entity) bool { return cellOf(e.At) == cell }) {
		return refusal(engine.Occupied)
	}
	_, err := t.permit(change{kind: engine.GuardBlock, Agent: agent, at: cell, from: t.blocks[cell], to: item})
	id := t.chestAt(cell)
	if err == nil && id != "" && !chestStays {
		return t.permitOpen(id, agent)
	}
	return err
}

// lift empties a cell and tells nobody. It returns the block with a chest's contents.
func (w *world) lift(cell engine.Cell) (block stack, id string, kept *attachment) {
	block, id, kept = newStack(w.blocks[cell], 1), w.chestAt(cell), w.attached[cell]
	copy(block.Slots, w.chests[id].Slots)
	delete(w.chests, id)
	delete(w.blocks, cell)
	delete(w.attached, cell)
	return block, id, kept
}

// lay fills an empty cell and tells nobody. It returns a chest's ID, which is made up if none is given.
func (w *world) lay(cell engine.Cell, block stack, id string, kept *attachment) string {
	w.blocks[cell], w.attached[cell] = block.Item, kept
	if items[block.Item].Kind != engine.KindChest {
		return ""
	}
	if id == "" {
		id = w.newID(block.Item, cell)
	}
	w.chests[id] = chest{cell, block.Slots.copy()}
	return id
}

// replaceBlock takes away what is in a cell, if anything, and puts another block there, if one is given.
func (t *turn) replaceBlock(cell engine.Cell, with stack, id string) (old stack, newID string) {
	if t.blocks[cell] != "" {
		var kept *attachment
		old, _, kept = t.lift(cell)
		hook := items[old.Item].OnRemove
		if hook.Run != nil {
			t.setOff(hook, pending{call: call{hook: "on_remove", at: cell, note: *kept.Notes.of(hook.Pack)}})
		}
	}
	if with.Item != "" {
		newID = t.lay(cell, with, id, new(t.armed(items[with.Item].Timer)))
		t.setOff(items[with.Item].OnAdd, pending{block: with.Item, call: call{hook: "on_add", at: cell}})
	}
	if old.Item != with.Item {
		t.tellNeighbors(cell)
	}
	return old, newID
}

func (t *turn) spill(cell engine.Cell, contents slots) {
	for _, s := range contents {
		t.pileUp(cell, s)
	}
}

func (t *turn) tellNeighbors(changed engine.Cell) {
	for _, direction := range directions {
		cell := step(changed, direction)
		t.setOff(items[t.blocks[cell]].OnNeighbor, pending{block: t.blocks[cell], call: call{hook: "on_neighbor", at: cell, neighbor: changed}})
	}
}

// entered follows an entity's coming into its cell.
func (t *turn) entered(e *entity) {
	cell := cellOf(e.At)
	t.setOff(items[t.blocks[cell]].OnEnter, pending{block: t.blocks[cell], arrival: e.arrival, call: call{hook: "on_enter", at: cell, entity: e.ID}})
}

func (t *turn) moveTo(e *entity, at engine.Position) {
	from := e.At
	e.At = at
	if cellOf(from) != cellOf(at) {
		t.entered(e)
	}
}

func (w *world) checkOnMap(places ...engine.Position) error {
	for _, at := range places {
		if !w.contains(at) {
			return refusal(engine.OutOfBounds)
		}
	}
	return nil
}

func (w *world) checkFilled(at engine.Position) error {
	if w.contains(at) && !w.filled(at) {
		return refusal(engine.NoBlock)
	}
	return w.checkOnMap(at)
}

// checkBlock allows "", for no block.
func checkBlock(item string) error {
	def, known := items[item]
	switch {
	case item == "":
		return nil
	case !known:
		return refusal(engine.UnknownItem)
	case def.Kind != engine.KindPlaceable && def.Kind != engine.KindChest:
		return refusal(engine.WrongKind)
	}
	return nil
}

func (s script) SetBlockBy(at engine.Position, item string, agent engine.Agent) (string, error) {
	err := cmp.Or(s.checkOnMap(at), checkBlock(item))
	if err != nil {
		return "", err
	}
	id, _, err := s.setCell(cellOf(at), item, agent)
	return id, err
}

// setCell leaves alone what is there already, but for a chest as the first release had them, which is made anew.
func (s script) setCell(cell engine.Cell, item string, agent engine.Agent) (id string, changed bool, err error) {
	if s.blocks[cell] == item {
		_, isOld := gameItems[item]
		id = s.chestAt(cell)
		if id == "" || !isOld || s.attached[cell].Due != 0 || s.attached[cell].Notes != (notes{}) {
			return id, false, nil
		}
	}
	err = s.vetoed(s.allowBlock(cell, item, s.own(agent), false))
	if err != nil {
		return "", false, err
	}
	old, id := s.replaceBlock(cell, newStack(item, 1), "")
	s.spill(cell, old.Slots)
	return id, true, nil
}

func (s script) Fill(from, to engine.Position, item string, agent engine.Agent) (changed int, err error) {
	err = cmp.Or(s.checkOnMap(from, to), checkBlock(item))
	if err != nil {
		return 0, err
	}
	err = s.attempt(func() error {
		for _, cell := range rectangle(from, to) {
			_, did, err := s.setCell(cell, item, agent)
			if codeOf(err) == engine.Occupied {
				return err
			}
			if did {
				changed++
			}
		}
		return nil
	})
	return changed, err
}

func (s script) SwapBlock(at engine.Position, item string, agent engine.Agent) error {
	cell := cellOf(at)
	err := cmp.Or(s.checkFilled(at), checkBlock(cmp.Or(item, "no-such-thing")))
	if err != nil || s.blocks[cell] == item {
		return err
	}
	block, contents := newStack(item, 1), s.chests[s.chestAt(cell)].Slots
	if contents[copy(block.Slots, contents):].inUse() {
		return refusal(engine.NoRoom)
	}
	err = s.vetoed(s.allowBlock(cell, item, s.own(agent), block.Slots != nil))
	if err != nil {
		return err
	}
	_, id, kept := s.lift(cell)
	s.lay(cell, block, id, kept)
	s.tellNeighbors(cell)
	return nil
}

func (s script) MoveBlock(from, to engine.Position, agent engine.Agent) error {
	source, target := cellOf(from), cellOf(to)
	err := cmp.Or(s.checkFilled(from), s.checkOnMap(to))
	if err != nil || source == target {
		return err
	}
	if s.filled(to) {
		return refusal(engine.Blocked)
	}
	errArrive := s.allowBlock(target, s.blocks[source], s.own(agent), false)
	if codeOf(errArrive) == engine.Occupied {
		return errArrive
	}
	err = s.vetoed(cmp.Or(s.allowBlock(source, "", s.own(agent), false), errArrive))
	if err != nil {
		return err
	}
	block, id, kept := s.lift(source)
	s.tellNeighbors(source)
	s.lay(target, block, id, kept)
	s.tellNeighbors(target)
	return nil
}

func (s script) BreakBlock(at engine.Position, agent engine.Agent) error {
	cell := cellOf(at)
	err := s.checkFilled(at)
	if err == nil {
		err = s.vetoed(s.allowBlock(cell, "", s.own(agent), false))
	}
	if err != nil {
		return err
	}
	broken, _ := s.replaceBlock(cell, stack{}, "")
	drops, replaced := items[broken.Item].Drops.Get()
	if !replaced {
		s.pileUp(cell, broken)
	}
	for _, drop := range s.roll(drops) {
		s.spill(cell, inStacks(drop.Item, drop.Count))
	}
	return nil
}
