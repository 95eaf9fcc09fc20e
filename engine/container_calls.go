package engine

import "slices"

// Slot returns the stack at an index of a container, which is empty if the slot is.
func (tx *Tx) Slot(container Container, index int) (ItemStack, error) {
	b, err := tx.world.box(container)
	if err != nil {
		return ItemStack{}, err
	}
	if err := b.checkIndex(index); err != nil {
		return ItemStack{}, err
	}
	stack, _ := b.all.Slot(b.first + index)
	return stack, nil
}

// SetSlot replaces the stack at an index of a container. The kinds of gear and the limits on chests hold,
// but a section's rules do not. A pile closes up.
func (tx *Tx) SetSlot(container Container, index int, spec StackSpec) error {
	b, err := tx.world.box(container)
	if err != nil {
		return err
	}
	if err := b.checkIndex(index); err != nil {
		return err
	}
	stack, err := tx.world.config.rules.Stack(spec)
	if err != nil {
		return err
	}
	tx.chargeSlots(b.all)
	index += b.first
	old, _ := b.all.Slot(index)
	if old.Equal(stack) {
		return nil
	}
	if !stack.IsEmpty() && stack.item.ID() != old.item.ID() {
		if err := b.all.checkAccepts(b.name(), stack.item); err != nil {
			return err
		}
	}
	slots := b.all.replaced(index, stack)
	tx.chargeCopy(&b, slots)
	if b.placed != nil {
		if err := checkChestLimits(slots.slots); err != nil {
			return err
		}
	}
	return tx.put(&b, slots)
}

// chargeCopy pays for the slots that a change leaves. Piles and chests can be made without end, so they cost memory too.
func (tx *Tx) chargeCopy(b *box, slots Chest) {
	tx.chargeSlots(slots)
	if b.isPile() {
		tx.budget.Memory -= int64(len(slots.slots)) * stackBytes
	} else if b.placed != nil {
		tx.budget.Memory -= int64(max(len(slots.slots)-len(b.placed.Contents.slots), 0)) * stackBytes
	}
}

// Count is [Tx.CountIn] for a player's inventory, or for all of a chest.
func (tx *Tx) Count(playerID, item string) (count int, err error) {
	return tx.CountIn(Container{ID: playerID}, item)
}

// Give is [Tx.GiveTo] for a plain item.
func (tx *Tx) Give(playerID, item string, count int) (left int, err error) {
	return tx.GiveTo(Container{ID: playerID}, StackOf(item, count))
}

// Take is [Tx.TakeFrom] for a player's inventory, or for all of a chest.
func (tx *Tx) Take(playerID, item string, count int) (taken bool, err error) {
	return tx.TakeFrom(Container{ID: playerID}, item, count)
}

// Drop is [Tx.GiveTo] for a plain item and the pile in a cell.
func (tx *Tx) Drop(at Position, item string, count int) (left int, err error) {
	return tx.GiveTo(Container{Pile: Some(at)}, StackOf(item, count))
}

// CountIn returns how many of an item, or of a tag, [Tx.TakeFrom] could take from a container.
func (tx *Tx) CountIn(container Container, itemOrTag string) (count int, err error) {
	b, wanted, err := tx.boxAndSelector(container, itemOrTag)
	if err != nil {
		return 0, err
	}
	return b.count(wanted), nil
}

func (b *box) count(wanted selector) (count int) {
	for _, stack := range b.filled() {
		if wanted.matches(stack.item) && len(stack.slots()) == 0 {
			count += stack.count
		}
	}
	return count
}

func (tx *Tx) boxAndSelector(container Container, itemOrTag string) (box, selector, error) {
	b, err := tx.world.box(container)
	if err != nil {
		return b, selector{}, err
	}
	tx.chargeSlots(b.all)
	wanted, err := tx.world.config.rules.selector(itemOrTag)
	return b, wanted, err
}

// GiveTo adds new items to a container, and returns how many did not fit. The count may be more than one stack holds.
func (tx *Tx) GiveTo(container Container, spec StackSpec) (left int, err error) {
	b, err := tx.world.box(container)
	if err != nil {
		return 0, err
	}
	if !b.isPile() {
		tx.chargeSlots(b.all)
	}
	count := spec.Count.Or(1)
	like, err := tx.world.config.rules.oneOf(spec)
	if err == nil {
		err = checkCount(count)
	}
	if err != nil {
		return 0, err
	}
	b.edit()
	if len(like.slots()) > 0 && count > 1 {
		return 0, reject(BadRequest, "count is %d; a chest with contents is a stack of 1", count)
	}
	left = b.add(like, count)
	tx.chargeCopy(&b, b.all)
	return left, tx.put(&b, b.all)
}

func (r *GameRules) oneOf(spec StackSpec) (ItemStack, error) {
	spec.Count = Some(1)
	return r.Stack(spec)
}

func checkCount(count int) error {
	if count < 0 {
		return reject(BadRequest, "count is %d; it must not be negative", count)
	}
	return nil
}

// TakeFrom removes items from a container, lowest slots first, if all of them are there, and reports
// whether they were. A chest with contents is never taken.
func (tx *Tx) TakeFrom(container Container, itemOrTag string, count int) (taken bool, err error) {
	b, wanted, err := tx.boxAndSelector(container, itemOrTag)
	if err == nil {
		err = checkCount(count)
	}
	if err != nil || b.count(wanted) < count {
		return false, err
	}
	b.edit()
	slots := b.filled()
	for i, stack := range slots {
		if wanted.matches(stack.item) && len(stack.slots()) == 0 {
			slots[i] = stack.less(min(stack.count, count))
			count -= min(stack.count, count)
		}
	}
	err = tx.put(&b, b.all)
	return err == nil, err
}

// TransferOptions narrow a [Tx.Transfer].
type TransferOptions struct {
	Item  string        // an item or a tag; "" for any
	Count Optional[int] // the most to move
	By    string        // if given, the guards are asked whether they may open each chest
}

// Transfer moves as many items as fit, lowest slots first, with all that they carry, and returns how many.
// From a whole chest that has TakeOnly slots it uses only those. It moves nothing if a guard refuses.
func (tx *Tx) Transfer(from, to Container, options TransferOptions) (moved int, err error) {
	source, target, wanted, err := tx.planTransfer(from, to, options)
	if isVeto(err) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	source.edit()
	target.edit()
	shared := source.owner(0) == target.owner(0)
	if shared {
		target.all.slots = grown(source.all.slots, target.end)
		source.all.slots = target.all.slots
		target.stacks = 0 // a move within a chest adds to it only by a split, which is checked below
	}
	onlyOutput := source.part == "" && slices.ContainsFunc(source.sections(), func(s section) bool { return s.takeOnly })
	most := options.Count.Or(MaxWhole)
	slots := source.filled()
	for i := 0; i < len(slots) && moved < most && tx.budget.Steps >= 0; i++ {
		stack := slots[i]
		if stack.IsEmpty() || !wanted.matches(stack.item) || (onlyOutput && !sectionAt(source.sections(), i).takeOnly) {
			continue
		}
		tx.budget.Steps -= int64(1 + (target.end-target.first)/4)
		n := min(stack.count, most-moved)
		n -= target.add(stack, n)
		slots[i] = stack.less(n)
		moved += n
	}
	if err := tx.checkBudget(); err != nil || moved == 0 {
		return 0, err
	}
	if shared && checkChestLimits(source.all.slots) != nil {
		return 0, nil
	}
	if shared {
		return moved, tx.put(&source, source.all)
	}
	if err := tx.putBoth(source, target); err != nil {
		return 0, err
	}
	return moved, nil
}

func (tx *Tx) planTransfer(from, to Container, options TransferOptions) (source, target box, wanted selector, err error) {
	w := &tx.world
	source, err = w.box(from)
	if err == nil {
		target, err = w.box(to)
	}
	if err == nil && options.Item != "" {
		wanted, err = w.config.rules.selector(options.Item)
	}
	if err == nil {
		err = checkCount(options.Count.Or(0))
	}
	if err == nil && source.owner(0) == target.owner(0) && source.first < target.end && target.first < source.end {
		err = reject(BadRequest, "the two containers overlap, in %s", target.name())
	}
	tx.chargeSlots(source.all)
	tx.chargeSlots(target.all)
	for _, chest := range slices.Compact([]*PlacedChest{source.placed, target.placed}) {
		if err == nil && chest != nil && options.By != "" {
			err = tx.permitOpen(chest, Agent{options.By, tx.frame.pack})
		}
	}
	return source, target, wanted, err
}

func (tx *Tx) putBoth(source, target box) error {
	before := tx.savepoint
	err := tx.put(&source, source.all)
	if err == nil {
		if source.player != nil && target.player != nil && source.player.ID() == target.player.ID() {
			target.player = new(*source.player)
		}
		tx.chargeCopy(&target, target.all)
		err = tx.put(&target, target.all)
	}
	if err != nil {
		tx.savepoint = before
	}
	return err
}
