package engine

import "cmp"

// The price of each cell that a hook fills or searches.
const (
	fillSteps    = 16
	fillBytes    = 48
	cellsPerStep = 4
	foundBytes   = 16
)

// changeBlocks gives change a checked agent, and undoes all that it did if it fails.
func (tx *Tx) changeBlocks(agent Agent, change func(Agent) error) error {
	agent, err := tx.own(agent)
	if err != nil {
		return err
	}
	before := tx.savepoint
	if err := change(agent); err != nil {
		tx.savepoint = before
		return err
	}
	tx.payWork()
	return nil
}

// blockAt returns the cell of a position on the map, and what it holds.
func (w *WorldState) blockAt(at Position) (Cell, Item, error) {
	at, err := w.config.locate(at)
	if err != nil {
		return Cell{}, Item{}, err
	}
	return at.Cell(), w.blocks.at(at.Cell()), nil
}

// filledAt is blockAt for a cell that must hold a block.
func (w *WorldState) filledAt(at Position) (Cell, Item, error) {
	cell, block, err := w.blockAt(at)
	if err == nil && block == (Item{}) {
		err = reject(NoBlock, "%v is empty", cell)
	}
	return cell, block, err
}

// blockNamed returns one of a placeable as a stack, or for "" the empty stack.
func (r *GameRules) blockNamed(item string) (ItemStack, error) {
	if item == "" {
		return ItemStack{}, nil
	}
	block, err := r.placeable(item)
	return ItemStack{item: block, count: 1}, err
}

// SetBlock is [Tx.SetBlockBy] with no Agent.
func (tx *Tx) SetBlock(at Position, item string) (chestID string, err error) {
	return tx.SetBlockBy(at, item, Agent{})
}

// SetBlockBy fills a cell, or empties it if item is "". A solid block needs a cell in which nobody stands. The
// contents of a chest that was there fall to the ground. A new chest gets a generated ID, which is returned.
// A block that is there already is left alone, but for a chest that nothing of a pack's is attached to, which is made anew.
// The error is a [*Veto] if a guard refuses, as it is for the other methods that change a block.
func (tx *Tx) SetBlockBy(at Position, item string, agent Agent) (chestID string, err error) {
	cell, _, err := tx.world.blockAt(at)
	if err != nil {
		return "", err
	}
	block, err := tx.world.config.rules.blockNamed(item)
	if err != nil {
		return "", err
	}
	err = tx.changeBlocks(agent, func(agent Agent) (err error) {
		chestID, _, err = tx.setCell(cell, block, agent)
		return err
	})
	return chestID, err
}

func (tx *Tx) setCell(cell Cell, block ItemStack, agent Agent) (chestID string, changed bool, err error) {
	w := &tx.world
	old := w.blocks.at(cell)
	if old == block.item {
		chest, isChest := w.chests.Get(cell.key())
		if !isChest && old.Kind() != KindChest {
			return "", false, nil
		}
		if isChest && (old.def.isLiving() || w.attachments.Has(cell.key())) {
			return chest.ID, false, nil
		}
	}
	_, chestID, err = tx.changeBlock(blockChange{cell: cell, from: old, to: block, spill: true, agent: agent})
	return chestID, err == nil, err
}

// Fill is [Tx.SetBlockBy] over a rectangle, corners included, in reading order. It skips the cells
// that a guard refuses, and returns how many it changed.
func (tx *Tx) Fill(from, to Position, item string, agent Agent) (changed int, err error) {
	a, _, errFrom := tx.world.blockAt(from)
	b, _, errTo := tx.world.blockAt(to)
	block, errItem := tx.world.config.rules.blockNamed(item)
	if err := cmp.Or(errFrom, errTo, errItem); err != nil {
		return 0, err
	}
	err = tx.changeBlocks(agent, func(agent Agent) error {
		for y := min(a.Y, b.Y); y <= max(a.Y, b.Y); y++ {
			for x := min(a.X, b.X); x <= max(a.X, b.X); x++ {
				chestID, did, err := tx.setCell(Cell{x, y}, block, agent)
				if err != nil && !isVeto(err) {
					return err
				}
				tx.chargeFilled(did, chestID)
				if did {
					changed++
				}
				if err := tx.checkBudget(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return changed, nil
}

func (tx *Tx) chargeFilled(changed bool, chestID string) {
	const chestSteps = 100
	tx.payWork()
	tx.budget.Steps -= 2
	if changed {
		tx.budget.Steps -= fillSteps
		tx.budget.Memory -= fillBytes
	}
	if changed && chestID != "" {
		tx.budget.Steps -= chestSteps
		tx.budget.Memory -= 3 * chestBytes
	}
}

// SwapBlock changes which block fills a cell, and keeps its data, timer, ID and contents. It sets off only
// OnNeighbor. It fails if contents would be lost or an entity buried.
func (tx *Tx) SwapBlock(at Position, item string, agent Agent) error {
	w := &tx.world
	cell, old, err := w.filledAt(at)
	if err != nil {
		return err
	}
	block, err := w.config.rules.placeable(item)
	if err != nil || block == old {
		return err
	}
	change := w.keeping(cell, old)
	if used := len(change.to.slots()); used > block.Capacity() {
		return reject(NoRoom, "slot %d of %s is in use, and %s has %d slots", used-1, change.id.value, block, block.Capacity())
	}
	change.to.item = block
	return tx.changeBlocks(agent, func(agent Agent) error {
		change.agent = agent
		_, _, err := tx.changeBlock(change)
		return err
	})
}

// keeping returns the change that puts a block back as it is.
func (w *WorldState) keeping(cell Cell, block Item) blockChange {
	change := blockChange{cell: cell, from: block, to: ItemStack{item: block, count: 1}, kept: new(w.attachmentAt(cell.key()))}
	if chest, isChest := w.chests.Get(cell.key()); isChest {
		change.id = Some(chest.ID)
		change.to = change.to.with(nil, chest.Contents.slots)
	}
	return change
}

// MoveBlock moves a block to an empty cell, with its data, timer, ID and contents. It sets off only OnNeighbor.
func (tx *Tx) MoveBlock(from, to Position, agent Agent) error {
	w := &tx.world
	source, block, errFrom := w.filledAt(from)
	target, _, errTo := w.blockAt(to)
	if err := cmp.Or(errFrom, errTo); err != nil || source == target {
		return err
	}
	if err := cmp.Or(w.checkUnfilled(target), w.checkUnoccupied(target, block)); err != nil {
		return err
	}
	return tx.changeBlocks(agent, func(agent Agent) error {
		arrive := w.keeping(source, block)
		arrive.cell, arrive.from, arrive.agent = target, Item{}, agent
		leave := blockChange{cell: source, from: block, kept: arrive.kept, agent: agent}
		for _, change := range []*blockChange{&leave, &arrive} { // both before either, so that guards see a whole world
			if err := tx.permitBlock(change); err != nil {
				return err
			}
			change.permitted = true
		}
		tx.blockLeft(source.key(), arrive.to, Owner{kind: aBlock, cell: target.key()})
		_, _, errLeave := tx.changeBlock(leave)
		_, _, errArrive := tx.changeBlock(arrive)
		return cmp.Or(errLeave, errArrive)
	})
}

// BreakBlock removes a block, and puts on the ground what mining it would give.
func (tx *Tx) BreakBlock(at Position, agent Agent) error {
	w := &tx.world
	cell, block, err := w.filledAt(at)
	if err != nil {
		return err
	}
	return tx.changeBlocks(agent, func(agent Agent) error {
		broken, _, err := tx.changeBlock(blockChange{cell: cell, from: block, spill: block.spillsWhenMined(), agent: agent})
		if err != nil {
			return err
		}
		pile := w.pileBox(cell)
		pile.edit()
		left := 0
		if stack, whole := broken.whole(); whole {
			left = pile.add(stack, 1)
		} else {
			for _, found := range tx.roll(block.def.drops) {
				left += pile.add(ItemStack{item: found.Item}, found.Count)
				tx.chargeSlots(pile.all)
			}
		}
		if left > 0 {
			return errPileFull(cell)
		}
		tx.chargeCopy(&pile, pile.all)
		return tx.put(&pile, pile.all)
	})
}

// Find returns the cells of a rectangle, corners included, that hold an item or one with a tag, in reading order.
// What lies off the map is ignored.
func (tx *Tx) Find(from, to Position, itemOrTag string) (cells []Cell, err error) {
	wanted, err := tx.world.config.rules.selector(itemOrTag)
	if err != nil {
		return nil, err
	}
	if !finite(from.X) || !finite(from.Y) || !finite(to.X) || !finite(to.Y) {
		return nil, reject(BadRequest, "%v to %v is not a finite rectangle", from, to)
	}
	near := func(n float64) float64 { return min(max(n, -1), MaxMapSide) }
	a, b := Position{near(from.X), near(from.Y)}.Cell(), Position{near(to.X), near(to.Y)}.Cell()
	area := Area{min(a.X, b.X), min(a.Y, b.Y), max(a.X-b.X, b.X-a.X) + 1, max(a.Y-b.Y, b.Y-a.Y) + 1}
	if low, high, onMap := tx.world.corners(area); onMap {
		tx.budget.Steps -= int64(high.Y-low.Y+1) * int64(searchSteps+(high.X-low.X)/cellsPerStep)
	}
	for cell, block := range tx.world.BlocksIn(area) {
		if err := tx.checkBudget(); err != nil {
			return nil, err
		}
		if wanted.matches(block) {
			tx.budget.Memory -= foundBytes
			cells = append(cells, cell)
		}
	}
	return cells, nil
}
