package engine

import (
	"fmt"
	"math"
)

// A Position is a point on the map. Y grows downwards from the first row.
type Position struct{ X, Y float64 }

// A Cell is one square of the map.
type Cell struct{ X, Y int }

// Cell returns the cell that holds the position: the floor of each coordinate.
func (p Position) Cell() Cell { return Cell{int(math.Floor(p.X)), int(math.Floor(p.Y))} }

// Position returns the cell's whole-number coordinates as a position.
func (c Cell) Position() Position { return Position{float64(c.X), float64(c.Y)} }

// touches reports whether two cells are the same, or share a side.
func (c Cell) touches(other Cell) bool {
	return max(c.X-other.X, other.X-c.X)+max(c.Y-other.Y, other.Y-c.Y) <= 1
}

// Distance returns the Euclidean distance to q, with the same bits on every processor.
func (p Position) Distance(q Position) float64 {
	dx, dy := p.X-q.X, p.Y-q.Y
	return math.Sqrt(float64(dx*dx) + float64(dy*dy)) // the conversions forbid a fused multiply-add
}

func (p Position) String() string {
	return fmt.Sprintf("[%s, %s]", numberText(p.X), numberText(p.Y))
}

func (c Cell) String() string { return fmt.Sprintf("[%d, %d]", c.X, c.Y) }

// within reports whether a distance is at most limit. The slack is the rounding error of coordinates
// on the largest map, so that a step from 0.7 to 0.8 is within a speed of 0.1.
func within(distance, limit float64) bool {
	const slack = 1e-11
	return distance <= limit+slack
}

// cellsAround returns the corners of a rectangle, on the largest map, that holds all within radius of a position.
func cellsAround(at Position, radius float64) (low, high Cell) {
	corner := func(offset float64) Cell {
		return Position{min(max(at.X+offset, 0), MaxMapSide-1), min(max(at.Y+offset, 0), MaxMapSide-1)}.Cell()
	}
	return corner(-radius - 1), corner(radius + 1)
}

// distanceText rounds a distance for a message, but never so far that it seems to be within limit.
func distanceText(distance, limit float64) string {
	for scale := 10.0; scale < 1e12; scale *= 10 {
		if rounded := math.Round(distance*scale) / scale; rounded > limit {
			return numberText(rounded)
		}
	}
	return numberText(distance)
}

func numberText(f float64) string {
	if !finite(f) {
		return fmt.Sprint(f)
	}
	return string(Number(f).appendJSON(nil))
}

func (p Position) value() Value { return NewList(Number(p.X), Number(p.Y)) }

// A cellKey numbers the cells of the largest map in reading order.
type cellKey uint32

const cellKeyBits = 28

func (c Cell) key() cellKey { return cellKey(c.Y*MaxMapSide + c.X) }

func (k cellKey) cell() Cell { return Cell{int(k % MaxMapSide), int(k / MaxMapSide)} }
