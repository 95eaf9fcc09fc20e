package engine

import (
	"bytes"
	"iter"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// stripLength divides MaxMapSide, so no strip spans two rows, and is small enough for byte indexes.
const stripLength = 128

// A strip is a piece of one row that holds at least one block.
type strip struct {
	palette []Item
	cells   [stripLength]uint8 // 0 for empty, else 1 + an index into palette
	kinds   uint8              // how many of the palette's entries are in use
}

// A grid holds the blocks of a map. Empty strips are not stored.
type grid struct {
	strips persist.Map[cellKey, *strip] // by first cell
	kinds  int64                        // of all strips together
}

func (g grid) bytes() int64 { return stripBytes*int64(g.strips.Len()) + kindBytes*g.kinds }

func (g grid) at(c Cell) Item {
	key := c.key()
	s, _ := g.strips.Get(key - key%stripLength)
	if s == nil {
		return Item{}
	}
	return s.at(int(key % stripLength))
}

func (g grid) isEmpty(c Cell) bool { return g.at(c) == Item{} }

func (g grid) isSolid(c Cell) bool { return g.at(c).Solid() }

// with returns the grid with a block at c, or with c empty for the zero Item.
func (g grid) with(c Cell, block Item) grid {
	key := c.key()
	first := key - key%stripLength
	s := new(strip)
	if old, _ := g.strips.Get(first); old != nil {
		*s = *old
	}
	kinds := g.kinds - int64(s.kinds)
	s.replace(int(key%stripLength), block)
	if s.kinds == 0 {
		return grid{g.strips.Delete(first), kinds}
	}
	return grid{g.strips.Set(first, s), kinds + int64(s.kinds)}
}

// all yields the blocks in reading order.
func (g grid) all() iter.Seq2[Cell, Item] {
	return func(yield func(Cell, Item) bool) {
		for first, s := range g.strips.All() {
			for i, index := range s.cells {
				if index != 0 && !yield((first+cellKey(i)).cell(), s.palette[index-1]) {
					return
				}
			}
		}
	}
}

// A run is cells in a row of one strip that hold the same block.
type run struct {
	start  Cell
	length int
	block  Item
}

// runs yields the blocks in reading order, a run at a time.
func (g grid) runs() iter.Seq[run] {
	return func(yield func(run) bool) {
		for first, s := range g.strips.All() {
			for start, end := 0, 0; start < stripLength; start = end {
				for end < stripLength && s.cells[end] == s.cells[start] {
					end++
				}
				if s.cells[start] != 0 && !yield(run{(first + cellKey(start)).cell(), end - start, s.at(start)}) {
					return
				}
			}
		}
	}
}

// hasNear reports whether some cell within radius of a position holds the block, and will do.
func (g grid) hasNear(block selector, at Position, radius float64, willDo func(Cell) bool) bool {
	low, high := cellsAround(at, radius)
	for first, s := range g.strips.From(Cell{0, low.Y}.key()) {
		start := first.cell()
		if start.Y > high.Y {
			break
		}
		if !slices.ContainsFunc(s.palette, block.matches) {
			continue
		}
		for x := max(low.X, start.X); x <= min(high.X, start.X+stripLength-1); x++ {
			if block.matches(s.at(x-start.X)) && within(at.Distance(Cell{x, start.Y}.Position()), radius) && willDo(Cell{x, start.Y}) {
				return true
			}
		}
	}
	return false
}

func (s *strip) at(i int) Item {
	if s.cells[i] == 0 {
		return Item{}
	}
	return s.palette[s.cells[i]-1]
}

// replace changes one cell of a strip that no state holds yet.
func (s *strip) replace(i int, block Item) {
	old := s.cells[i]
	s.cells[i] = 0
	if old != 0 && !s.uses(old) {
		s.kinds--
	}
	if block != (Item{}) {
		s.fill(i, 1, block)
	}
	const spare = 4
	if len(s.palette) > 2*int(s.kinds)+spare {
		s.compact()
	}
}

func (s *strip) uses(index uint8) bool { return bytes.IndexByte(s.cells[:], index) >= 0 }

// compact drops the palette's entries that no cell uses.
func (s *strip) compact() {
	old := *s
	*s = strip{}
	for i, index := range old.cells {
		if index != 0 {
			s.fill(i, 1, old.at(i))
		}
	}
}

// fill puts a block in empty cells of a strip that no state holds yet. Its palette may be shared, and is never written.
func (s *strip) fill(start, length int, block Item) {
	index := 1 + slices.Index(s.palette, block)
	if index == 0 {
		index = s.addToPalette(block)
	}
	if !s.uses(uint8(index)) {
		s.kinds++
	}
	for i := range length {
		s.cells[start+i] = uint8(index)
	}
}

// addToPalette reuses an entry that no cell does, so a palette outgrows its strip by one at most.
func (s *strip) addToPalette(block Item) (index int) {
	if s.kinds == 0 {
		s.palette = []Item{block}
		return 1
	}
	var used [256]bool
	for _, index := range s.cells {
		used[index] = true
	}
	index = 1 + slices.Index(used[1:], false)
	palette := make([]Item, max(len(s.palette), index))
	copy(palette, s.palette)
	palette[index-1], s.palette = block, palette
	return index
}

// A gridBuilder makes a grid in linear time from runs of blocks that arrive in reading order.
type gridBuilder struct {
	firsts []cellKey
	strips []*strip
}

func (b *gridBuilder) add(start Cell, length int, block Item) {
	for key := start.key(); length > 0; {
		offset := int(key % stripLength)
		if first := key - cellKey(offset); len(b.firsts) == 0 || b.firsts[len(b.firsts)-1] != first {
			b.firsts = append(b.firsts, first)
			b.strips = append(b.strips, new(strip))
		}
		n := min(length, stripLength-offset)
		b.strips[len(b.strips)-1].fill(offset, n, block)
		key += cellKey(n)
		length -= n
	}
}

func (b *gridBuilder) grid() grid {
	g := grid{strips: persist.FromSorted(b.firsts, b.strips)}
	for _, s := range b.strips {
		g.kinds += int64(s.kinds)
	}
	return g
}
