package engine

import (
	"iter"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// An Area is a rectangle of cells. What lies off the map is ignored. Going through one costs what
// it holds, and a search for each of its rows that holds anything.
type Area struct{ X, Y, Width, Height int }

// corners returns the first and the last of the area's cells that are on the map, if any is.
func (w *WorldState) corners(a Area) (low, high Cell, ok bool) {
	clip := func(start, length, side int) (first, last int) {
		length = max(length, 0)
		if start < 0 {
			start, length = 0, start+length
		}
		return start, start + min(max(length, 0), side-start) - 1
	}
	low.X, high.X = clip(a.X, a.Width, w.config.width)
	low.Y, high.Y = clip(a.Y, a.Height, w.config.height)
	return low, high, low.X <= high.X && low.Y <= high.Y
}

// inArea yields the entries of a map by cell that lie in an area, in reading order.
func inArea[V any](w *WorldState, m persist.Map[cellKey, V], a Area) iter.Seq2[Cell, V] {
	return func(yield func(Cell, V) bool) {
		low, high, more := w.corners(a)
		for y := low.Y; more && y <= high.Y; {
			more = false
			for key, value := range m.From(Cell{low.X, y}.key()) {
				if cell := key.cell(); cell.Y > y || cell.X > high.X {
					y = max(cell.Y, y+1)
					more = true
					break
				}
				if !yield(key.cell(), value) {
					return
				}
			}
		}
	}
}

// BlocksIn yields the filled cells of an area, in reading order.
func (w WorldState) BlocksIn(a Area) iter.Seq2[Cell, Item] {
	return func(yield func(Cell, Item) bool) {
		low, high, ok := w.corners(a)
		if !ok {
			return
		}
		left := low.X - low.X%stripLength
		for first, s := range inArea(&w, w.blocks.strips, Area{left, low.Y, high.X - left + 1, high.Y - low.Y + 1}) {
			for x := max(low.X, first.X); x <= min(high.X, first.X+stripLength-1); x++ {
				if block := s.at(x - first.X); block != (Item{}) && !yield(Cell{x, first.Y}, block) {
					return
				}
			}
		}
	}
}

// ChestsIn yields the placed chests of an area, in reading order.
func (w WorldState) ChestsIn(a Area) iter.Seq[PlacedChest] {
	return func(yield func(PlacedChest) bool) {
		inArea(&w, w.chests, a)(func(_ Cell, chest *PlacedChest) bool { return yield(*chest) })
	}
}

// PilesIn yields what lies on the ground in an area, in reading order.
func (w WorldState) PilesIn(a Area) iter.Seq[Pile] {
	return func(yield func(Pile) bool) {
		inArea(&w, w.ground, a)(func(cell Cell, pile Chest) bool { return yield(Pile{cell, slices.Clone(pile.slots)}) })
	}
}

// EntitiesIn yields the entities of an area, by cell in reading order, then in order of arrival.
func (w WorldState) EntitiesIn(a Area) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		if low, high, ok := w.corners(a); ok {
			w.entities.inCells(low, high, new(int64))(func(stored *Entity) bool { return yield(stored.asOf(w.tick)) })
		}
	}
}

// Near returns the IDs of the entities within radius of a position, in order.
func (tx *Tx) Near(at Position, radius float64) (ids []string) {
	const stepsPerEntry = 4
	var work int64
	tx.world.entities.settlePlaces()
	for e := range tx.world.entities.near(at, radius, &work) {
		ids = append(ids, e.ID())
	}
	tx.budget.Steps -= stepsPerEntry * work
	slices.Sort(ids)
	return ids
}
