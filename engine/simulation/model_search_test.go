package simulation_test

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

func (s script) Find(from, to engine.Position, selector string) ([]engine.Cell, error) {
	return slices.DeleteFunc(rectangle(from, to), func(c engine.Cell) bool { return !matches(selector, s.blocks[c]) }), checkSelector(selector)
}

func (s script) Sight(from, to engine.Position) (bool, error) {
	err := s.checkOnMap(from, to)
	return err == nil && !s.crossesBlock(from, to), err
}

// Path measures every cell's distance to the goal, and then takes at each step the first way that leads closer.
func (s script) Path(from, to engine.Position, limit int) (cells []engine.Cell, found bool, err error) {
	err = s.checkOnMap(from)
	if err == nil && limit < 0 {
		err = refusal(engine.BadRequest)
	}
	start, goal := cellOf(from), cellOf(to)
	isOpen := func(c engine.Cell) bool { return c == start || (s.contains(corner(c)) && !isSolid(s.blocks[c])) }
	if err != nil || !isOpen(goal) {
		return nil, false, err
	}
	away := map[engine.Cell]int{goal: 0}
	for queue := []engine.Cell{goal}; len(queue) > 0; queue = queue[1:] {
		for _, direction := range directions {
			next := step(queue[0], direction)
			_, seen := away[next]
			if !seen && isOpen(next) && away[queue[0]] < limit {
				away[next] = away[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	_, found = away[start]
	for at := start; found && at != goal; cells = append(cells, at) {
		at = step(at, directions[slices.IndexFunc(directions, func(direction engine.Cell) bool {
			steps, reached := away[step(at, direction)]
			return reached && steps == away[at]-1
		})])
	}
	return cells, found, nil
}

func (s script) Near(at engine.Position, radius float64) (ids []string) {
	for _, e := range s.entities {
		if within(distance(at, e.At), radius) {
			ids = append(ids, e.ID)
		}
	}
	slices.Sort(ids)
	return ids
}
