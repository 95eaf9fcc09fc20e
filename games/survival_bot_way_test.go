package games_test

// How the bot gets about: it walks, hops, drops, digs and sets ladders along the cheapest way.

import (
	"container/heap"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// Costs are roughly ticks.
const (
	stepCost   = 2
	digCost    = 4
	ladderCost = 12
	waterCost  = 60 // for diving, or for digging beside water
	safeFall   = 6  // cells
)

func offset(c engine.Cell, dx, dy int) engine.Cell { return engine.Cell{X: c.X + dx, Y: c.Y + dy} }

func neighbours(c engine.Cell) [4]engine.Cell {
	return [4]engine.Cell{offset(c, -1, 0), offset(c, 1, 0), offset(c, 0, -1), offset(c, 0, 1)}
}

// A landscape is a world's map as gravity sees it.
type landscape struct{ engine.WorldState }

func (l landscape) has(c engine.Cell) bool {
	return c.X >= 0 && c.Y >= 0 && c.X < l.Width() && c.Y < l.Height()
}

func (l landscape) id(c engine.Cell) string {
	block, found := l.Block(c)
	if !found {
		return ""
	}
	return block.ID()
}

func (l landscape) isWall(c engine.Cell) bool {
	block, found := l.Block(c)
	return !l.has(c) || found && block.Solid()
}

func (l landscape) hasGrip(c engine.Cell) bool { return l.id(c) == "ladder" || l.id(c) == "water" }

func (l landscape) holds(c engine.Cell) bool {
	below := offset(c, 0, 1)
	return l.isWall(below) || l.id(below) == "ladder" || l.hasGrip(c)
}

// landing returns where one who enters a cell comes to rest.
func (l landscape) landing(c engine.Cell) engine.Cell {
	for !l.holds(c) {
		c.Y++
	}
	return c
}

// A stride leads from one cell where the bot can rest to another.
type stride struct {
	from, end engine.Cell
	through   []engine.Cell // the cells to dig out and move to; any after them are fallen through
	ladder    []engine.Cell // where to set one first, if anywhere
}

// strides lists what gravity allows from a cell, whatever there is to dig.
func (l landscape) strides(from engine.Cell) (all []stride) {
	add := func(end engine.Cell, ladder []engine.Cell, through ...engine.Cell) {
		all = append(all, stride{from, end, through, ladder})
	}
	up := offset(from, 0, -1)
	for _, to := range neighbours(from) {
		switch {
		case !l.has(to):
		case to == up && (l.id(from) == "ladder" || l.hasGrip(up)):
			add(to, nil, to)
		case to == up:
			add(to, []engine.Cell{from}, to)
		case l.landing(to).Y-to.Y < safeFall:
			add(l.landing(to), nil, to)
		}
		if l.has(to) && to != up && !l.holds(to) {
			add(to, []engine.Cell{to}, to)
		}
		if to.Y == from.Y && l.isWall(to) {
			add(offset(to, 0, -1), nil, up, offset(to, 0, -1))
		}
	}
	return all
}

// cost returns false if the stride takes a better pickaxe.
func (l landscape) cost(s stride, power int) (cost int, possible bool) {
	cost = len(s.ladder)*ladderCost + max(s.end.Y-s.from.Y-1, 0)*stepCost
	for _, c := range s.ladder {
		block, found := l.Block(c)
		if found && !block.Replaceable() && block.Hardness() > power {
			return 0, false
		}
	}
	for _, c := range s.through {
		cost += stepCost
		block, _ := l.Block(c)
		switch {
		case !l.has(c), l.isWall(c) && block.Hardness() > power:
			return 0, false
		case l.isWall(c):
			cost += digCost
			around := neighbours(c)
			if slices.ContainsFunc(around[:3], func(n engine.Cell) bool { return l.id(n) == "water" }) {
				cost += waterCost
			}
		}
	}
	above := offset(s.end, 0, -1)
	if l.id(s.end) == "water" && (l.id(above) == "water" || l.isWall(above)) {
		cost += waterCost
	}
	return cost, true
}

type reached struct {
	stride
	cost int
}

// A frontier is a heap, with the cheapest on top.
type frontier []*reached

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].cost < f[j].cost }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(r any)        { *f = append(*f, r.(*reached)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// way is Dijkstra's search for the nearest goal.
func (l landscape) way(start engine.Cell, isGoal func(engine.Cell) bool, power int, hasLadders bool) (way []stride, found bool) {
	best := map[engine.Cell]*reached{start: {stride: stride{end: start}}}
	open := frontier{best[start]}
	for len(open) > 0 {
		here := heap.Pop(&open).(*reached)
		if best[here.end] != here {
			continue
		}
		if isGoal(here.end) {
			for ; here.end != start; here = best[here.from] {
				way = append(way, here.stride)
			}
			slices.Reverse(way)
			return way, true
		}
		for _, next := range l.strides(here.end) {
			cost, possible := l.cost(next, power)
			cost += here.cost
			if possible && (hasLadders || next.ladder == nil) && (best[next.end] == nil || cost < best[next.end].cost) {
				best[next.end] = &reached{next, cost}
				heap.Push(&open, best[next.end])
			}
		}
	}
	return nil, false
}

func (b *bot) land() landscape { return landscape{b.world} }

// approach makes for the nearest goal, and reports whether it is there. It gives up when anything goes against its
// plan or when stop says so, and the caller then plans again.
func (b *bot) approach(isGoal func(engine.Cell) bool, stop func() bool) bool {
	b.settle()
	way, found := b.land().way(b.cell(), isGoal, b.power(), b.count("ladder") > 0)
	if !found {
		b.send("home", "")
		b.wait(200)
		return false
	}
	for _, next := range way {
		b.survive()
		if b.cell() != next.from || !b.take(next) || stop() {
			return false
		}
	}
	return isGoal(b.cell())
}

func never() bool { return false }

func (b *bot) goTo(isGoal func(engine.Cell) bool) {
	for !isGoal(b.cell()) {
		b.approach(isGoal, never)
	}
}

func (b *bot) take(s stride) bool {
	for _, c := range s.through {
		if b.land().isWall(c) && !b.mine(c) {
			return false
		}
	}
	for _, c := range s.ladder {
		if !b.place("ladder", c) {
			return false
		}
	}
	for _, c := range s.through {
		if b.cell() != c && b.cell().Y <= max(c.Y, s.from.Y) && !b.sendAt("move", c, "") {
			return false
		}
	}
	b.settle()
	return true
}

func (b *bot) settle() {
	for !b.land().holds(b.cell()) {
		b.wait(1)
	}
}
