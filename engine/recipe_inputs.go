package engine

import (
	"slices"
	"strings"
)

// A need is a number of the items that a selector stands for.
type need struct {
	selector
	count int
}

// takeInputs removes what a recipe needs, lowest slots first, and plain stacks before the others if spare is set.
// A chest with contents is never taken. It returns what is lacking; if anything is, the chest that it returns must be dropped.
func (c Chest) takeInputs(inputs []need, spare bool, work *int64) (updated Chest, lacking []need) {
	var few [8]int
	m := matching{inputs: inputs, open: few[:0]}
	tagged := false
	for _, input := range inputs {
		m.open = append(m.open, input.count)
		tagged = tagged || input.tag != nil
	}
	if tagged {
		m.uses = make([]map[Item]int, len(inputs))
	}
	slots := slices.Clone(c.slots)
	spared := false
	for i := range slots {
		if stack := &slots[i]; stack.detail != nil && spare && !stack.isPlain() {
			spared = true
		} else {
			m.takeFrom(stack)
		}
	}
	for i := 0; spared && i < len(slots); i++ {
		if !slots[i].isPlain() {
			m.takeFrom(&slots[i])
		}
	}
	for i, open := range m.open {
		if open > 0 {
			lacking = append(lacking, need{inputs[i].selector, open})
		}
	}
	*work += m.steps
	c.slots = trimmed(slots)
	return c, lacking
}

// A matching assigns items to a recipe's inputs. With tags, an item may fit several. So an item that finds its
// inputs full asks those before it to move to another, which finds a choice whenever there is one, and never
// gives up a stack that was offered earlier.
type matching struct {
	inputs []need
	open   []int          // what each input still lacks
	uses   []map[Item]int // what each has been given; nil without tags, as nothing can then move
	steps  int64
}

func (m *matching) takeFrom(stack *ItemStack) {
	if stack.count == 0 || len(stack.slots()) > 0 {
		return
	}
	if used := m.offer(stack.item, stack.count); used > 0 {
		*stack = stack.less(used)
	}
}

// offer returns how many of some items the recipe can use.
func (m *matching) offer(item Item, count int) (used int) {
	for i := range m.inputs {
		if m.open[i] > 0 && m.inputs[i].matches(item) {
			n := min(count-used, m.open[i])
			m.open[i] -= n
			m.assign(i, item, n)
			used += n
		}
	}
	for m.uses != nil && used < count {
		n := m.place(item, count-used, make([]bool, len(m.inputs)))
		if n == 0 {
			break
		}
		used += n
	}
	return used
}

// place finds room for up to count of an item in one input that has not been tried, and returns for how many.
func (m *matching) place(item Item, count int, tried []bool) int {
	m.steps += int64(len(m.inputs))
	for i := range m.inputs {
		if tried[i] || !m.inputs[i].matches(item) {
			continue
		}
		tried[i] = true
		n := min(count, m.open[i])
		m.open[i] -= n
		if n == 0 {
			n = m.displace(i, count, tried)
		}
		if n > 0 {
			m.assign(i, item, n)
			return n
		}
	}
	return 0
}

// displace moves up to count of one item that an input has to another input.
func (m *matching) displace(input, count int, tried []bool) int {
	given := make([]Item, 0, len(m.uses[input]))
	for item := range m.uses[input] {
		given = append(given, item)
	}
	slices.SortFunc(given, func(a, b Item) int { return strings.Compare(a.ID(), b.ID()) })
	for _, item := range given {
		if n := m.place(item, min(count, m.uses[input][item]), tried); n > 0 {
			m.assign(input, item, -n)
			return n
		}
	}
	return 0
}

func (m *matching) assign(input int, item Item, n int) {
	if m.uses == nil || n == 0 {
		return
	}
	if m.uses[input] == nil {
		m.uses[input] = map[Item]int{}
	}
	m.uses[input][item] += n
	if m.uses[input][item] == 0 {
		delete(m.uses[input], item)
	}
}
