package engine

// A blockChange is one cell's change. Every request and every hook changes a block through changeBlock,
// so that none can pass by the guards, leave data behind, or fail to tell the blocks around.
type blockChange struct {
	cell  Cell
	from  Item
	to    ItemStack        // with a chest's contents; empty to empty the cell
	id    Optional[string] // of a chest; generated unless given
	spill bool             // the contents of a chest that was there fall to the ground
	agent Agent

	// For a block that only changes its kind or its place. It keeps these, and neither appears nor goes.
	kept *attachment
	// permitted says that the guards have been asked already.
	permitted bool
}

// changeBlock returns the block that was there, with its contents, and the ID of a new chest.
// After an error the draft must be dropped.
func (tx *Tx) changeBlock(c blockChange) (removed ItemStack, chestID string, err error) {
	w := &tx.world
	block, key := c.to.item, c.cell.key()
	if err := w.checkUnoccupied(c.cell, block); err != nil {
		return removed, "", err
	}
	if !c.permitted {
		if err := tx.permitBlock(&c); err != nil {
			return removed, "", err
		}
	}
	if c.from != (Item{}) {
		data := w.attachmentAt(key).data
		removed = w.clearCell(c.cell)
		if c.kept == nil {
			tx.blockLeft(key, removed, Owner{})
			tx.removed(c.cell, c.from, data)
		}
	}
	for i := 0; c.spill && i < len(removed.slots()); i++ {
		tx.chargeSlots(w.pile(c.cell))
		if err := w.dropWhole(c.cell, removed.slots()[i]); err != nil {
			return removed, "", err
		}
	}
	if block != (Item{}) {
		chestID, err = tx.fillCell(&c)
	}
	if w.config.rules.reactive.neighbors && c.from != block {
		tx.tellNeighbors(c.cell)
	}
	if c.from != block {
		tx.noticeBlock(c.cell, block)
	}
	if c.spill {
		tx.noticePile(c.cell)
	}
	return removed, chestID, err
}

func (w *WorldState) checkUnoccupied(cell Cell, block Item) error {
	if block.Solid() {
		w.entities.settlePlaces()
		for occupant := range w.entities.inCells(cell, cell, new(int64)) {
			return reject(Occupied, "%s stands in %v", occupant.ID(), cell)
		}
	}
	return nil
}

func (tx *Tx) permitBlock(c *blockChange) error {
	if tx.world.config.rules.guards == nil {
		return nil
	}
	if _, err := tx.permit(Change{Kind: GuardBlock, Agent: c.agent, At: c.cell, From: c.from, To: c.to.item}); err != nil {
		return err
	}
	if chest, isChest := tx.world.chests.Get(c.cell.key()); isChest && (c.kept == nil || c.to.item.Kind() != KindChest) {
		return tx.permitOpen(chest, c.agent)
	}
	return nil
}

// fillCell puts a change's block in its cell, which is empty.
func (tx *Tx) fillCell(c *blockChange) (chestID string, err error) {
	w, block := &tx.world, c.to.item
	wasChest := len(c.to.slots()) > 0 || (block.Kind() == KindUnknown && c.id.given) // under other rules
	if block.Kind() == KindChest || wasChest {
		chestID = c.id.value
		if !c.id.given {
			chestID = w.generateID(block.ID(), c.cell)
		}
		if err := w.checkFreeID(chestID); err != nil {
			return "", err
		}
		w.putChest(&PlacedChest{chestID, block, c.cell, c.to.Contents()})
	} else {
		w.blocks = w.blocks.with(c.cell, block)
	}
	if c.kept != nil {
		w.attach(c.cell.key(), block, *c.kept)
		return chestID, nil
	}
	if due := w.due(block.def.Timer); due != 0 {
		tx.budget.Memory -= attachmentBytes + timerBytes
		w.attach(c.cell.key(), block, attachment{due: due})
	}
	tx.setOff(deferredCall{hook: &block.def.OnAdd, block: block, at: c.cell.key()})
	return chestID, nil
}

// blockLeft is ownerLeft for a block and the stacks in it.
func (tx *Tx) blockLeft(key cellKey, block ItemStack, to Owner) {
	tx.ownerLeft(Owner{kind: aBlock, cell: key}, to)
	for i := range block.slots() {
		tx.noticeGone(Owner{kind: aChestStack, cell: key, index: i})
	}
}

func (tx *Tx) removed(cell Cell, block Item, data packData) {
	if hook := &block.def.OnRemove; hook.exists() {
		tx.setOff(deferredCall{hook: hook, call: &Call{At: cell, Data: data.of(hook.Pack)}})
	}
}

// adjacent is the four directions, in reading order.
var adjacent = [...]Cell{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}

func (tx *Tx) tellNeighbors(changed Cell) {
	for _, step := range adjacent {
		cell := Cell{changed.X + step.X, changed.Y + step.Y}
		if !tx.world.config.contains(cell.Position()) {
			continue
		}
		if block := tx.world.blocks.at(cell); block != (Item{}) {
			tx.setOff(deferredCall{hook: &block.def.OnNeighbor, block: block, at: cell.key(), neighbor: changed.key()})
		}
	}
}

// entered sets off the hooks for a stored entity that has come into a cell.
func (tx *Tx) entered(e *Entity) {
	tx.noticeMove(e)
	if !tx.world.config.rules.reactive.entering {
		return
	}
	if block := tx.world.blocks.at(e.at.Cell()); block != (Item{}) {
		tx.setOff(deferredCall{hook: &block.def.OnEnter, block: block, at: e.entry.cell, entity: e.entry.arrival})
	}
}
