package engine

import (
	"math"
)

// Move takes an entity to a cell without a solid block, no farther away than its speed. With the setting
// strict_movement, its moves between two ticks count together, and none may cross such a block.
// Under fair play a player's own moves cross none either, and keep a pace; see [Conduct].
type Move struct {
	Actor string
	At    Position
}

// Type returns "move".
func (Move) Type() string { return "move" }

func (r Move) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "at", &r.At, positionFormat)
	return decoded(c, r)
}

func (r Move) handle(tx *Tx) (Value, error) {
	w := &tx.world
	actor, err := w.living(r.Actor)
	if err != nil {
		return nil, err
	}
	to, err := w.standable(r.At)
	if err != nil {
		return nil, err
	}
	distance := actor.at.Distance(to)
	speed := actor.stats.Speed
	if !within(distance, speed) {
		return nil, reject(TooFar, "%v is %s away; %s moves %s", to, distanceText(distance, speed), r.Actor, numberText(speed))
	}
	if w.config.strictMovement {
		actor.moved += distance
		if !within(actor.moved, speed) {
			return nil, reject(TooFar, "that makes %s since the last tick; %s moves %s", distanceText(actor.moved, speed), r.Actor, numberText(speed))
		}
	}
	paced := w.isPaced(actor) && !tx.fromScript
	if w.config.strictMovement || paced {
		if cell, blocked := w.firstInTheWay(actor.at, to); blocked {
			return nil, reject(Blocked, "the way to %v crosses %s at %v", to, w.blocks.at(cell), cell)
		}
	}
	if paced && distance > 0 {
		err = tx.keepPace(actor, moving, float64(min(distance/speed, 1)*float64(w.config.conduct.MoveTicks)))
		if err != nil {
			return nil, err
		}
	}
	actor.at = to
	tx.store(actor)
	return nil, nil
}

// Teleport moves an entity to any cell without a solid block.
func (tx *Tx) Teleport(id string, at Position) error {
	at, err := tx.world.standable(at)
	if err == nil {
		err = tx.change(id, func(e *Entity) error {
			e.at = at
			return nil
		})
	}
	return err
}

// standable rejects a position where no entity may stand, and returns it as a state may hold it.
func (w *WorldState) standable(at Position) (Position, error) {
	at, err := w.config.locate(at)
	if err != nil {
		return at, err
	}
	if block := w.blocks.at(at.Cell()); block.Solid() {
		return at, reject(Blocked, "%v holds %s", at.Cell(), block)
	}
	return at, nil
}

func (w *WorldState) checkUnfilled(c Cell) error {
	if block := w.blocks.at(c); block != (Item{}) {
		return reject(Blocked, "%v holds %s", c, block)
	}
	return nil
}

// landing returns at unless a solid block fills its cell, and otherwise the nearest free cell: by distance between
// cells, then lowest y, then lowest x.
func (w *WorldState) landing(at Position) (Position, error) {
	from := at.Cell()
	if !w.blocks.isSolid(from) {
		return at, nil
	}
	var best Cell
	bestSquare := math.MaxInt
	consider := func(c Cell, square int) {
		if !w.config.contains(c.Position()) || w.blocks.isSolid(c) {
			return
		}
		if square < bestSquare || c.key() < best.key() {
			best, bestSquare = c, square
		}
	}
	// Rings of growing radius: a ring's nearest cell is that far away, so the search ends soon after a find.
	reachX := max(from.X, w.config.width-1-from.X)
	reachY := max(from.Y, w.config.height-1-from.Y)
	for radius := 1; radius <= max(reachX, reachY) && radius*radius <= bestSquare; radius++ {
		for side := 0; side <= min(radius, reachX, reachY); side++ {
			w.work += searchSteps
			square := radius*radius + side*side
			if square > bestSquare {
				break
			}
			for _, sign := range [...]Cell{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
				consider(Cell{from.X + sign.X*radius, from.Y + sign.Y*side}, square)
				consider(Cell{from.X + sign.X*side, from.Y + sign.Y*radius}, square)
			}
		}
	}
	if bestSquare == math.MaxInt {
		return at, reject(Blocked, "the map has no empty cell")
	}
	return best.Position(), nil
}

// firstInTheWay returns the first solid block that a straight line comes into, if any. A line through the very corner of a block
// gets past it, but not between two that touch there.
func (w *WorldState) firstInTheWay(from, to Position) (Cell, bool) {
	cell := from.Cell()
	last := to.Cell()
	for cell != last {
		nextX, whenX := nextCrossing(cell.X, last.X, from.X, to.X)
		nextY, whenY := nextCrossing(cell.Y, last.Y, from.Y, to.Y)
		switch {
		case whenX < whenY:
			cell.X = nextX
		case whenY < whenX:
			cell.Y = nextY
		case !w.blocks.isSolid(Cell{nextX, cell.Y}) || !w.blocks.isSolid(Cell{cell.X, nextY}):
			cell = Cell{nextX, nextY}
		default:
			cell.X = nextX
		}
		if w.blocks.isSolid(cell) {
			return cell, true
		}
	}
	return cell, false
}

// nextCrossing returns the next cell along one axis, and the fraction of the move at which it is entered.
func nextCrossing(cell, last int, from, to float64) (next int, when float64) {
	switch {
	case cell < last:
		return cell + 1, (float64(cell+1) - from) / (to - from)
	case cell > last:
		return cell - 1, (float64(cell) - from) / (to - from)
	}
	return cell, math.Inf(1)
}
