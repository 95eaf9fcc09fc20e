package engine

import (
	"iter"
	"slices"
)

// A Chest is a row of slots: a placed or carried chest, an inventory, or gear slots, which take only
// one kind of item. The zero Chest has no slots.
type Chest struct {
	slots    []ItemStack // up to the last that is filled, so that empty space is never copied
	capacity int32
	only     ItemKind // KindUnknown takes every kind
}

// NewChest returns an empty chest with 0 to [MaxSlots] slots.
func NewChest(capacity int) (Chest, error) { return NewChestOf(KindUnknown, capacity) }

// NewChestOf is [NewChest] for slots that take only one kind of item.
func NewChestOf(kind ItemKind, capacity int) (Chest, error) {
	if err := checkRange("capacity", capacity, 0, MaxSlots); err != nil {
		return Chest{}, err
	}
	return Chest{capacity: int32(capacity), only: kind}, nil
}

// Capacity returns the number of slots. A chest saved under rules that made it larger keeps the
// extra slots for as long as they are in use.
func (c Chest) Capacity() int { return max(int(c.capacity), len(c.slots)) }

// IsEmpty reports whether every slot is empty.
func (c Chest) IsEmpty() bool { return len(c.slots) == 0 }

// Accepts reports whether the slots take the item's kind.
func (c Chest) Accepts(item Item) bool { return c.only == KindUnknown || c.only == item.Kind() }

// Slot returns the stack at an index. There is none if the slot is empty or out of range.
func (c Chest) Slot(index int) (stack ItemStack, ok bool) {
	if index >= 0 && index < len(c.slots) {
		stack = c.slots[index]
	}
	return stack, !stack.IsEmpty()
}

// Stacks yields the index and the stack of each slot that is filled.
func (c Chest) Stacks() iter.Seq2[int, ItemStack] {
	return func(yield func(int, ItemStack) bool) {
		for i, stack := range c.slots {
			if !stack.IsEmpty() && !yield(i, stack) {
				return
			}
		}
	}
}

// Contains reports whether a slot holds the item.
func (c Chest) Contains(item Item) bool { return c.Count(item) > 0 }

// Count returns how many of the item the slots hold, without looking into carried chests.
func (c Chest) Count(item Item) (count int) {
	for _, stack := range c.slots {
		if stack.item == item {
			count += stack.count
		}
	}
	return count
}

// Add tops up partial stacks in slot order, then uses the first empty slot, and returns what did not fit.
func (c Chest) Add(stack ItemStack) (updated Chest, rest ItemStack) {
	return c.addWhere(stack, func(int, Item) bool { return true })
}

// addWhere is Add that passes over some slots. A stack that other rules made larger than its item allows stays whole.
func (c Chest) addWhere(stack ItemStack, admits func(index int, item Item) bool) (updated Chest, rest ItemStack) {
	if stack.IsEmpty() || !c.Accepts(stack.item) {
		return c, stack
	}
	capacity := c.Capacity()
	c.slots = append(make([]ItemStack, 0, len(c.slots)+1), c.slots...)
	for i := 0; i < len(c.slots) && !stack.IsEmpty(); i++ {
		if c.slots[i].item == stack.item && admits(i, stack.item) {
			c.slots[i], stack = c.slots[i].Add(stack)
		}
	}
	for i := 0; i < capacity && !stack.IsEmpty(); i++ {
		if (i >= len(c.slots) || c.slots[i].IsEmpty()) && admits(i, stack.item) {
			c.slots = grown(c.slots, i+1)
			c.slots[i], stack = stack, ItemStack{}
		}
	}
	return c, stack
}

// grown adds empty slots until there are at least n.
func grown(slots []ItemStack, n int) []ItemStack {
	return append(slots, make([]ItemStack, max(n-len(slots), 0))...)
}

// Swap puts stack in one slot and returns what was there. With an index out of range, or an item
// that the slots do not take, both come back unchanged.
func (c Chest) Swap(index int, stack ItemStack) (updated Chest, previous ItemStack) {
	if index < 0 || index >= c.Capacity() || (!stack.IsEmpty() && !c.Accepts(stack.item)) {
		return c, stack
	}
	previous, _ = c.Slot(index)
	return c.replaced(index, stack), previous
}

// replaced is Swap that checks nothing.
func (c Chest) replaced(index int, stack ItemStack) Chest {
	if stack.IsEmpty() && index == len(c.slots)-1 {
		c.slots = slices.Clone(trimmed(c.slots[:index]))
		return c
	}
	slots := make([]ItemStack, max(len(c.slots), index+1))
	copy(slots, c.slots)
	slots[index] = stack.less(0)
	c.slots = trimmed(slots)
	return c
}

// give is Add for any number of a plain item. It returns how many did not fit.
func (c Chest) give(what Ingredient) (updated Chest, left int) {
	b := wholeBox(c)
	b.edit()
	left = b.add(ItemStack{item: what.Item}, what.Count)
	return b.all, left
}

// trimmed cuts off the empty slots at the end. It lets go of their memory if they were most of it.
func trimmed(slots []ItemStack) []ItemStack {
	n := len(slots)
	for n > 0 && slots[n-1].IsEmpty() {
		n--
	}
	switch {
	case n == 0:
		return nil
	case n < len(slots)/2:
		return slices.Clone(slots[:n])
	}
	return slots[:n]
}
