package engine

import (
	"fmt"
	"slices"
)

// An ItemStack is a number of one item, with any enchantments, marks of packs or, for a carried chest, contents.
// The zero ItemStack is empty, and stands for an empty slot.
type ItemStack struct {
	item   Item
	count  int
	detail *stackDetail // nil for most stacks
}

type stackDetail struct {
	enchantments []Modifier
	slots        []ItemStack // a carried chest's, up to the last that is filled
	depth        int         // how deep chests nest within slots
	stacks       int         // how many stacks slots hold, nested ones included
	bytes        int64
	marks        *marks // nil for none
	anyMarks     bool   // on it or on what it holds
}

// marks are what packs put on a stack.
type marks struct {
	label string
	bar   Optional[float64]
	data  packData
}

func (m marks) isEmpty() bool { return m.label == "" && !m.bar.given && m.data.isEmpty() }

func (s ItemStack) marks() marks {
	if s.detail == nil {
		return marks{}
	}
	return orZero(s.detail.marks)
}

func (s ItemStack) sameMarks(other ItemStack) bool {
	if s.detail == other.detail {
		return true
	}
	a, b := s.marks(), other.marks()
	return a.label == b.label && a.bar == b.bar && a.data.byPack.sameEntries(b.data.byPack)
}

// Label returns what is shown in place of the item's name, or "".
func (s ItemStack) Label() string { return s.marks().label }

// Bar returns how full the bar under the stack's icon is, from 0 to 1, and whether it has one.
func (s ItemStack) Bar() (float64, bool) { return s.marks().bar.Get() }

// Data returns a pack's table on the stack.
func (s ItemStack) Data(pack string) Table { return s.marks().data.of(pack) }

// isPlain reports whether the stack has nothing that a player would miss if it were used up.
func (s ItemStack) isPlain() bool {
	return s.detail == nil || (len(s.enchantments()) == 0 && s.Label() == "" && s.marks().data.isEmpty())
}

// NewItemStack returns a stack, or an error unless 0 ≤ count ≤ the item's stack size.
func NewItemStack(item Item, count int) (ItemStack, error) {
	if item.def == nil {
		return ItemStack{}, reject(UnknownItem, "no item is given")
	}
	if count < 0 || count > item.MaxStack() {
		return ItemStack{}, reject(BadRequest, "count is %d; a stack of %s holds from 0 to %d", count, item, item.MaxStack())
	}
	return ItemStack{item: item, count: count}, nil
}

// Item returns what the stack is made of.
func (s ItemStack) Item() Item { return s.item }

// Count returns how many there are. It exceeds the stack size only in a save made under other rules.
func (s ItemStack) Count() int { return s.count }

// IsEmpty reports whether the count is 0.
func (s ItemStack) IsEmpty() bool { return s.count == 0 }

// Enchantments returns the effects put on this piece of gear, oldest first.
func (s ItemStack) Enchantments() []Modifier { return slices.Clone(s.enchantments()) }

// Contents returns what a carried chest holds. For other items it has no capacity.
func (s ItemStack) Contents() Chest {
	return Chest{slots: s.slots(), capacity: int32(s.item.Capacity())}
}

// Add merges other into s as far as it fits, and returns the rest. Stacks that differ in
// more than their count, and chests with contents, come back as they were. Anything fits into the zero ItemStack.
func (s ItemStack) Add(other ItemStack) (merged, rest ItemStack) {
	if s.item.def == nil {
		return other, ItemStack{}
	}
	moved := min(other.count, s.item.MaxStack()-s.count)
	if moved <= 0 || !s.stacksWith(other) {
		return s, other
	}
	s.count += moved
	return s, other.less(moved)
}

// Equal reports whether two stacks hold the same things in the same places.
func (s ItemStack) Equal(other ItemStack) bool {
	return s.item == other.item && s.count == other.count && s.sameMarks(other) &&
		slices.Equal(s.enchantments(), other.enchantments()) && slices.EqualFunc(s.slots(), other.slots(), ItemStack.Equal)
}

func (s ItemStack) String() string {
	if s.item.def == nil {
		return "nothing"
	}
	return fmt.Sprintf("%d %s", s.count, s.item)
}

func (s ItemStack) stacksWith(other ItemStack) bool {
	return s.item == other.item && len(s.slots()) == 0 && len(other.slots()) == 0 && s.sameMarks(other) &&
		slices.Equal(s.enchantments(), other.enchantments())
}

// less returns the stack with n fewer, which is the zero stack if none are left.
func (s ItemStack) less(n int) ItemStack {
	s.count -= n
	if s.count <= 0 {
		return ItemStack{}
	}
	return s
}

func (s ItemStack) enchantments() []Modifier {
	if s.detail == nil {
		return nil
	}
	return s.detail.enchantments
}

func (s ItemStack) slots() []ItemStack {
	if s.detail == nil {
		return nil
	}
	return s.detail.slots
}

// with returns the stack with other enchantments and contents. It keeps both slices, and checks no limit.
func (s ItemStack) with(enchantments []Modifier, slots []ItemStack) ItemStack {
	return s.detailed(enchantments, slots, s.marks())
}

func (s ItemStack) marked(m marks) ItemStack { return s.detailed(s.enchantments(), s.slots(), m) }

func (s ItemStack) detailed(enchantments []Modifier, slots []ItemStack, m marks) ItemStack {
	s.detail = nil
	slots = trimmed(slots)
	if len(enchantments) == 0 && len(slots) == 0 && m.isEmpty() {
		return s
	}
	d := &stackDetail{enchantments: enchantments, slots: slots, anyMarks: !m.isEmpty() || anyMarks(slots...)}
	if !m.isEmpty() {
		d.marks = new(m)
	}
	d.depth, d.stacks = measure(slots)
	d.bytes = d.countBytes()
	s.detail = d
	return s
}

func anyMarks(stacks ...ItemStack) bool {
	return slices.ContainsFunc(stacks, func(s ItemStack) bool { return s.detail != nil && s.detail.anyMarks })
}

// enchanted returns a single piece of gear with one more enchantment.
func (s ItemStack) enchanted(m Modifier) (ItemStack, error) {
	switch {
	case !s.item.Kind().IsGear():
		return s, reject(WrongKind, "%s is not a weapon, armor or equipment, so it cannot be enchanted", s.item)
	case len(s.item.def.effects)+len(s.enchantments()) >= MaxEffects:
		return s, reject(BadRequest, "%s already has %d effects, which is the limit", s.item, MaxEffects)
	}
	return s.with(append(slices.Clip(s.enchantments()), m), s.slots()), nil
}

// measure returns how deep chests nest within slots, and how many stacks they hold at any depth.
func measure(slots []ItemStack) (depth, stacks int) {
	for _, s := range slots {
		if s.IsEmpty() {
			continue
		}
		stacks++
		if len(s.slots()) > 0 {
			depth = max(depth, 1+s.detail.depth)
			stacks += s.detail.stacks
		} else if s.item.Kind() == KindChest {
			depth = max(depth, 1)
		}
	}
	return depth, stacks
}

// checkChestLimits rejects slots that one chest may not hold.
func checkChestLimits(slots []ItemStack) error {
	switch depth, stacks := measure(slots); {
	case depth >= MaxChestDepth:
		return reject(NoRoom, "chests nest at most %d deep", MaxChestDepth)
	case stacks > MaxChestStacks:
		return reject(NoRoom, "a chest holds at most %d stacks, nested ones included", MaxChestStacks)
	}
	return nil
}

// visit calls fn for the stack, if it is not empty, and for all that it holds at any depth.
func (s ItemStack) visit(fn func(ItemStack)) {
	if !s.IsEmpty() {
		fn(s)
	}
	for _, inner := range s.slots() {
		inner.visit(fn)
	}
}
