package screen

import (
	"image"
	"slices"
	"unicode/utf8"
)

const (
	columnGap = 1
	barWidth  = 20 // what a bar asks for

	// LogRows is what a log asks for, however little has been said.
	LogRows = 3

	// What a node keeps before others give way in its place. Each has room for a frame.
	minRows    = LogRows + 2
	minColumns = 14
)

// A layout measures nodes. It remembers sizes, so that nesting costs no more than breadth.
type layout struct {
	log   []Text
	sizes map[measured]image.Point
}

type measured struct {
	node  *Node
	width int
}

func (n *Node) border() int {
	if n.Title == nil {
		return 0
	}
	return 2
}

func (n *Node) isFixed(axis Kind) bool {
	return (axis == Rows && n.Height > 0) || (axis == Columns && n.Width > 0)
}

// grows reports whether the node takes spare room along an axis.
func (n *Node) grows(axis Kind) bool {
	return !n.isFixed(axis) && (n.Grow || slices.ContainsFunc(n.Children, func(child *Node) bool { return child.grows(axis) }))
}

// scrolls reports whether the node has a grid that can do with less room along an axis.
func (n *Node) scrolls(axis Kind) bool {
	return !n.isFixed(axis) && (n.Kind == Grid || slices.ContainsFunc(n.Children, func(child *Node) bool { return child.scrolls(axis) }))
}

// size returns the room that a node asks for, given at most some width.
func (l *layout) size(n *Node, width int) image.Point {
	key := measured{n, width}
	if size, ok := l.sizes[key]; ok {
		return size
	}
	if n.Width > 0 {
		width = min(width, n.Width)
	}
	size := l.contentSize(n, max(width-n.border(), 0)).Add(image.Pt(n.border(), n.border()))
	if n.Title != nil {
		size.X = max(size.X, len(cellsOf(Plain(*n.Title)))+4)
	}
	size.X = min(size.X, width)
	if n.Width > 0 {
		size.X = width
	}
	if n.Height > 0 {
		size.Y = n.Height
	}
	l.sizes[key] = size
	return size
}

func (l *layout) contentSize(n *Node, width int) (size image.Point) {
	switch n.Kind {
	case Rows:
		for _, child := range n.Children {
			s := l.size(child, width)
			size = image.Pt(max(size.X, s.X), size.Y+s.Y)
		}
	case Columns:
		for i, share := range l.columnWidths(n, width) {
			s := l.size(n.Children[i], share)
			size = image.Pt(size.X+s.X+min(i, 1)*columnGap, max(size.Y, s.Y))
		}
	case Words:
		for _, line := range wrap(cellsOf(n.Text), width) {
			size = image.Pt(max(size.X, len(line)), size.Y+1)
		}
	case Grid:
		size = n.gridSize()
		size.X *= n.cellWidth()
	case Bar:
		size = image.Pt(len(cellsOf(n.Text))+barWidth, 1)
	case Log:
		size = image.Pt(minColumns-2, LogRows)
	}
	return size
}

func (n *Node) gridSize() (size image.Point) {
	for _, row := range n.Cells {
		size = image.Pt(max(size.X, utf8.RuneCountInString(row)), size.Y+1)
	}
	return size
}

// cellWidth is that of the widest text in a grid's legend, so that its columns stay straight.
func (n *Node) cellWidth() int {
	width := 1
	for _, span := range n.Legend {
		width = max(width, len(cellsOf(Text{span})))
	}
	return min(width, MaxSide)
}

func (l *layout) columnWidths(n *Node, width int) []int {
	room := max(width-columnGap*(len(n.Children)-1), 0)
	return share(n, room, minColumns, func(child *Node) int { return l.size(child, MaxSide).X })
}

func (l *layout) rowHeights(n *Node, room image.Point) []int {
	return share(n, room.Y, minRows, func(child *Node) int { return l.size(child, room.X).Y })
}

// share divides room among a node's children. Given enough, each gets what it asks for, and those that
// grow take what is spare. When room is short the largest give way: down to a floor, first of those that
// grow or scroll and next of those with no fixed size, and then of all.
func share(n *Node, room, floor int, asks func(*Node) int) []int {
	sizes := make([]int, len(n.Children))
	total := 0
	var growing, yielding, unfixed, all []int
	for i, child := range n.Children {
		sizes[i] = min(asks(child), room)
		if child.grows(n.Kind) {
			growing = append(growing, i)
		}
		if child.grows(n.Kind) || child.scrolls(n.Kind) {
			yielding = append(yielding, i)
		}
		if !child.isFixed(n.Kind) {
			unfixed = append(unfixed, i)
		}
		total += sizes[i]
		all = append(all, i)
	}
	for rank, i := range growing {
		sizes[i] += (max(room-total, 0) + len(growing) - 1 - rank) / len(growing)
	}
	excess := trim(sizes, yielding, total-room, floor)
	excess = trim(sizes, unfixed, excess, floor)
	trim(sizes, all, excess, 0)
	return sizes
}

// trim takes up to excess from the largest of some sizes, none below floor, and returns what it could not.
func trim(sizes, among []int, excess, floor int) int {
	ceiling := 0
	for _, i := range among {
		ceiling = max(ceiling, sizes[i])
	}
	for ; excess > 0 && ceiling > floor; ceiling-- {
		for _, i := range slices.Backward(among) {
			if excess > 0 && sizes[i] == ceiling {
				sizes[i], excess = sizes[i]-1, excess-1
			}
		}
	}
	return excess
}
