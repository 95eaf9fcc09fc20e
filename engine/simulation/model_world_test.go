package simulation_test

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

type chest struct {
	Cell  engine.Cell
	Slots slots
}

type waiting struct {
	request  engine.Request
	followUp bool
	isFall   bool // the engine's own die
	killer   *engine.Agent
}

// A world is the model's whole state. Requests change it in place.
type world struct {
	width, height  int
	spawn          engine.Position
	strict, pauses bool
	watched        bool // there are guards and listeners

	ticks    int64
	random   uint64
	blocks   map[engine.Cell]string
	attached map[engine.Cell]*attachment // of every block
	chests   map[string]chest
	ground   map[engine.Cell]slots
	entities []*entity // in order of arrival
	absent   map[string]*entity
	queue    []waiting
	alarms   []alarm // in the order set
	notes    notes
	arrivals int
}

func (w *world) copy() *world {
	c := *w
	c.blocks, c.chests, c.ground = maps.Clone(w.blocks), maps.Clone(w.chests), maps.Clone(w.ground)
	c.entities, c.absent, c.queue = slices.Clone(w.entities), maps.Clone(w.absent), slices.Clone(w.queue)
	c.alarms, c.attached = slices.Clone(w.alarms), maps.Clone(w.attached)
	for cell, a := range c.attached {
		c.attached[cell] = new(*a)
	}
	for id, placed := range c.chests {
		c.chests[id] = chest{placed.Cell, placed.Slots.copy()}
	}
	for cell, pile := range c.ground {
		c.ground[cell] = pile.copy()
	}
	for i, e := range c.entities {
		c.entities[i] = e.copy()
	}
	for id, e := range c.absent {
		c.absent[id] = e.copy()
	}
	return &c
}

func (w *world) entity(id string) *entity {
	for _, e := range w.entities {
		if e.ID == id {
			return e
		}
	}
	return nil
}

// anyone also finds a player who has left.
func (w *world) anyone(id string) *entity { return cmp.Or(w.entity(id), w.absent[id]) }

func (w *world) arrived(arrival int) *entity {
	for _, e := range w.entities {
		if e.arrival == arrival {
			return e
		}
	}
	return nil
}

func (w *world) admit(e *entity) {
	w.arrivals++
	e.arrival = w.arrivals
	w.entities = append(w.entities, e)
}

func (w *world) remove(id string) {
	w.entities = slices.DeleteFunc(w.entities, func(e *entity) bool { return e.ID == id })
}

// everyone includes the players who have left.
func (w *world) everyone() []*entity {
	return slices.AppendSeq(slices.Clone(w.entities), maps.Values(w.absent))
}

func (w *world) chestAt(cell engine.Cell) (id string) {
	for id, placed := range w.chests {
		if placed.Cell == cell {
			return id
		}
	}
	return ""
}

func (w *world) paused() bool {
	return w.pauses && !slices.ContainsFunc(w.entities, func(e *entity) bool { return e.IsPlayer })
}

// draw is SplitMix64, as a number in [0, 1).
func (w *world) draw() float64 {
	w.random += 0x9e3779b97f4a7c15
	z := w.random
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return float64((z^z>>31)>>11) / (1 << 53)
}

func cellOf(p engine.Position) engine.Cell {
	return engine.Cell{X: int(math.Floor(p.X)), Y: int(math.Floor(p.Y))}
}

func corner(c engine.Cell) engine.Position { return engine.Position{X: float64(c.X), Y: float64(c.Y)} }

func distance(p, q engine.Position) float64 {
	return math.Sqrt((p.X-q.X)*(p.X-q.X) + (p.Y-q.Y)*(p.Y-q.Y))
}

// within includes the bound, whatever floats make of it.
func within(length, limit float64) bool { return length <= limit+1e-11 }

func (w *world) contains(p engine.Position) bool {
	return p.X >= 0 && p.Y >= 0 && p.X < float64(w.width) && p.Y < float64(w.height)
}

func (w *world) filled(p engine.Position) bool { return w.blocks[cellOf(p)] != "" }

// nearest tries every cell. Ties go to the lowest y, then the lowest x.
func (w *world) nearest(to engine.Position, fits func(engine.Cell) bool) (best engine.Cell, found bool) {
	for y := range w.height {
		for x := range w.width {
			cell := engine.Cell{X: x, Y: y}
			if fits(cell) && (!found || distance(to, corner(cell)) < distance(to, corner(best))) {
				best, found = cell, true
			}
		}
	}
	return best, found
}

// landing returns where a player who is bound for a position ends up.
func (w *world) landing(at engine.Position) engine.Position {
	if !isSolid(w.blocks[cellOf(at)]) {
		return at
	}
	cell, _ := w.nearest(corner(cellOf(at)), func(c engine.Cell) bool { return !isSolid(w.blocks[c]) })
	return corner(cell)
}

// crossesBlock walks a line in steps so small that it stops between any two cell borders that it crosses.
// The cells at its ends do not count. That is exact, because every position in these games is a whole number of quarters.
func (w *world) crossesBlock(from, to engine.Position) bool {
	x, y, dx, dy := int(from.X*4), int(from.Y*4), int((to.X-from.X)*4), int((to.Y-from.Y)*4)
	steps := 2 * max(dx, -dx, 1) * max(dy, -dy, 1)
	path := []engine.Cell{cellOf(from)}
	for i := 1; i < steps; i += 2 {
		path = append(path, engine.Cell{X: (x*steps + dx*i) / (4 * steps), Y: (y*steps + dy*i) / (4 * steps)})
	}
	path = append(path, cellOf(to))
	filled := func(x, y int) bool {
		cell := engine.Cell{X: x, Y: y}
		return isSolid(w.blocks[cell]) && cell != cellOf(from) && cell != cellOf(to)
	}
	for i, cell := range path[1:] {
		// A line gets past the very corner of one block, but not between two that touch there.
		if before := path[i]; filled(cell.X, cell.Y) || (filled(before.X, cell.Y) && filled(cell.X, before.Y)) {
			return true
		}
	}
	return false
}
