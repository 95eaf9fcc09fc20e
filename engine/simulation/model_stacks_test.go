package simulation_test

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

type modifier struct {
	Effect string
	Value  float64
}

// The zero stack is an empty slot. A chest has all its Slots, filled or not.
type stack struct {
	Item         string
	Count        int
	Slots        slots
	Enchantments []modifier
	marks
}

type marks struct {
	Label string
	Bar   engine.Optional[float64]
	Notes notes
}

type slots []stack

func newStack(item string, count int) stack {
	s := stack{Item: item, Count: count}
	capacity := items[item].Capacity
	for _, section := range items[item].Sections {
		capacity += section.Size
	}
	if capacity > 0 {
		s.Slots = make(slots, capacity)
	}
	return s
}

func isGear(item string) bool {
	kind := items[item].Kind
	return kind == engine.KindWeapon || kind == engine.KindArmor || kind == engine.KindEquipment
}

func stackSize(item string) int {
	if isGear(item) || items[item].Kind == engine.KindChest {
		return items[item].MaxStack.Or(1)
	}
	return items[item].MaxStack.Or(64)
}

func (s stack) empty() bool { return s.Count == 0 }

func (s stack) copy() stack {
	s.Slots, s.Enchantments = s.Slots.copy(), slices.Clone(s.Enchantments)
	return s
}

func (s stack) less(count int) stack {
	s.Count -= count
	if s.empty() {
		return stack{}
	}
	return s
}

// depth counts chests within chests, the outermost included.
func (s stack) depth() (depth int) {
	for _, inner := range s.Slots {
		depth = max(depth, 1+inner.depth())
	}
	return depth
}

// topUp moves onto s as much of other as fits, and returns the rest.
func (s *stack) topUp(other stack) (rest stack) {
	if s.empty() || s.Item != other.Item || s.marks != other.marks || !slices.Equal(s.Enchantments, other.Enchantments) || s.Slots.inUse() || other.Slots.inUse() {
		return other
	}
	moved := min(other.Count, stackSize(s.Item)-s.Count)
	s.Count += moved
	return other.less(moved)
}

func (row slots) copy() slots {
	row = slices.Clone(row)
	for i := range row {
		row[i] = row[i].copy()
	}
	return row
}

func (row slots) inUse() bool {
	return slices.ContainsFunc(row, func(s stack) bool { return !s.empty() })
}

func (row slots) add(s stack) (rest stack) {
	for i := range row {
		s = row[i].topUp(s)
	}
	if free := slices.IndexFunc(row, stack.empty); free >= 0 {
		row[free], s = s.copy(), stack{}
	}
	return s
}

func (row slots) countInto(counts map[string]int) {
	for _, s := range row {
		if !s.empty() {
			counts[s.Item] += s.Count
			s.Slots.countInto(counts)
		}
	}
}

// inStacks splits any number of an item into stacks.
func inStacks(item string, count int) (row slots) {
	for ; count > 0; count -= stackSize(item) {
		row = append(row, newStack(item, min(count, stackSize(item))))
	}
	return row
}
