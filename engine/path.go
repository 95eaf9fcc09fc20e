package engine

import (
	"cmp"
	"math"
	"slices"
)

// DefaultPathLimit is how many steps a script's path may take unless it says otherwise.
const DefaultPathLimit = 64

// Sight reports whether no solid block lies between two positions, by the rule of strict_movement.
// The blocks in their own cells do not count.
func (tx *Tx) Sight(from, to Position) (bool, error) {
	from, errFrom := tx.world.config.locate(from)
	to, errTo := tx.world.config.locate(to)
	if err := cmp.Or(errFrom, errTo); err != nil {
		return false, err
	}
	tx.budget.Steps -= 2 * int64(math.Abs(from.X-to.X)+math.Abs(from.Y-to.Y))
	cell, blocked := tx.world.firstInTheWay(from, to)
	return !blocked || cell == to.Cell(), nil
}

// Path returns the cells of a shortest walk in the four directions past solid blocks, without the first and with
// the last, and whether there is one of at most limit steps. Of several it is the one that goes, at each step, the
// first way that it can of up, left, right and down. Entities are not in the way.
func (tx *Tx) Path(from, to Position, limit int) (cells []Cell, found bool, err error) {
	w := &tx.world
	from, err = w.config.locate(from)
	if err == nil && limit < 0 {
		err = reject(BadRequest, "limit is %d; it must not be negative", limit)
	}
	if err != nil || !w.config.contains(to) {
		return nil, false, err
	}
	start, goal := from.Cell(), to.Cell()
	if start == goal {
		return nil, true, nil
	}
	if w.blocks.isSolid(goal) {
		return nil, false, nil
	}
	s := pathSearch{tx: tx, rows: map[cellKey]*searchRow{}}
	end, found := s.run(start, goal, limit)
	if err := tx.checkBudget(); err != nil || !found {
		return nil, false, err
	}
	for ; end > 0; end = s.reached[end].previous {
		cells = append(cells, Cell{int(s.reached[end].x), int(s.reached[end].y)})
	}
	slices.Reverse(cells)
	return cells, true, nil
}

// A pathSearch goes breadth first, and leaves out the cells from which the goal is beyond the limit.
type pathSearch struct {
	tx      *Tx
	rows    map[cellKey]*searchRow
	reached []searchStep // in the order found, which is the order in which they are left
}

type searchStep struct {
	row      *searchRow
	x, y     int16
	previous int32
}

// A searchRow is one strip of the grid. It knows those beside it, so that most steps need no lookup.
type searchRow struct {
	closed [stripLength]bool // solid, or reached already
	beside [len(adjacent)]*searchRow
}

const (
	searchStepBytes = 16
	searchRowBytes  = 200
	searchRowSteps  = 8
)

func (s *pathSearch) run(start, goal Cell, limit int) (end int32, found bool) {
	c, budget := s.tx.world.config, &s.tx.budget
	first := s.rowOf(start)
	first.closed[start.X%stripLength] = true
	s.reached = append(make([]searchStep, 0, 256), searchStep{first, int16(start.X), int16(start.Y), 0})
	for next, steps := 0, 1; next < len(s.reached) && budget.Steps >= 0 && budget.Memory >= 0; steps++ {
		wave := len(s.reached)
		budget.Steps -= int64(wave - next)
		budget.Memory -= searchStepBytes * int64(wave-next)
		for ; next < wave; next++ {
			from := s.reached[next]
			for direction, step := range adjacent {
				x, y := int(from.x)+step.X, int(from.y)+step.Y
				rest := max(x-goal.X, goal.X-x) + max(y-goal.Y, goal.Y-y)
				if x < 0 || y < 0 || x >= c.width || y >= c.height || rest > limit-steps {
					continue
				}
				row := from.row
				if step.Y != 0 || x/stripLength != int(from.x)/stripLength {
					if row.beside[direction] == nil {
						row.beside[direction] = s.rowOf(Cell{x, y})
					}
					row = row.beside[direction]
				}
				if row.closed[x%stripLength] {
					continue
				}
				row.closed[x%stripLength] = true
				s.reached = append(s.reached, searchStep{row, int16(x), int16(y), int32(next)})
				if rest == 0 {
					return int32(len(s.reached) - 1), true
				}
			}
		}
	}
	return 0, false
}

func (s *pathSearch) rowOf(c Cell) *searchRow {
	key := c.key() - c.key()%stripLength
	row := s.rows[key]
	if row != nil {
		return row
	}
	s.tx.budget.Steps -= searchRowSteps
	s.tx.budget.Memory -= searchRowBytes
	row = new(searchRow)
	s.rows[key] = row
	if blocks, _ := s.tx.world.blocks.strips.Get(key); blocks != nil {
		for i := range row.closed {
			row.closed[i] = blocks.at(i).Solid()
		}
	}
	return row
}
