package economy

import (
	"maps"
	"slices"
)

// circles splits conversions into the groups within which each leads to every other, through the goods that one
// makes and the next uses. Any minimal loop lies within one group. The smallest group is last.
func (s *search) circles(conversions []*conversion) (groups [][]*conversion) {
	t := tarjan{}
	goods := map[int]*vertex{}
	var starts []*vertex
	for _, c := range conversions {
		s.work -= vertexWork * (1 + len(c.net))
		v := &vertex{conversion: c}
		starts = append(starts, v)
		for _, number := range slices.Sorted(maps.Keys(c.net)) {
			if goods[number] == nil {
				goods[number] = &vertex{}
			}
			if c.net[number].Sign() > 0 {
				v.next = append(v.next, goods[number])
			} else {
				goods[number].next = append(goods[number].next, v)
			}
		}
	}
	for _, v := range starts {
		if v.index == 0 {
			t.visit(v)
		}
	}
	for _, group := range t.components {
		if len(group) > 1 || (len(group) == 1 && group[0].isFree()) {
			slices.SortFunc(group, byPosition)
			groups = append(groups, group)
		}
	}
	slices.SortStableFunc(groups, func(a, b []*conversion) int { return len(b) - len(a) })
	return groups
}

// isFree reports whether the conversion yields something, and gives back all that it takes.
func (c *conversion) isFree() bool {
	for _, change := range c.net {
		if change.Sign() < 0 {
			return false
		}
	}
	return len(c.net) > 0
}

// A vertex is a conversion, or else a good.
type vertex struct {
	conversion *conversion
	next       []*vertex
	index, low int // 0 until it is visited
	done       bool
}

// A tarjan finds strongly connected components by Tarjan's algorithm.
type tarjan struct {
	visited    int
	stack      []*vertex
	components [][]*conversion
}

func (t *tarjan) visit(v *vertex) {
	t.visited++
	v.index = t.visited
	v.low = t.visited
	height := len(t.stack)
	t.stack = append(t.stack, v)
	for _, next := range v.next {
		if next.index == 0 {
			t.visit(next)
		}
		if !next.done {
			v.low = min(v.low, next.low)
		}
	}
	if v.low < v.index {
		return
	}
	var component []*conversion
	for _, member := range t.stack[height:] {
		member.done = true
		if member.conversion != nil {
			component = append(component, member.conversion)
		}
	}
	t.stack = t.stack[:height]
	t.components = append(t.components, component)
}
