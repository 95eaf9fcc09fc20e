package screen

import (
	"image"
	"strings"

	"github.com/rivo/uniseg"
)

// A Cell is one character with its style. A wide one leaves the cells after it with no text.
type Cell struct {
	Text string
	Style
}

// A Canvas is rows of cells.
type Canvas [][]Cell

func newCanvas(size image.Point) Canvas {
	canvas := make(Canvas, size.Y)
	for y := range canvas {
		canvas[y] = make([]Cell, size.X)
		for x := range canvas[y] {
			canvas[y][x].Text = " "
		}
	}
	return canvas
}

// String returns the rows without styles, and without blanks at the ends.
func (c Canvas) String() string {
	var b strings.Builder
	for _, row := range c {
		var text strings.Builder
		for _, cell := range row {
			text.WriteString(cell.Text)
		}
		b.WriteString(strings.TrimRight(text.String(), " ") + "\n")
	}
	return strings.TrimRight(b.String(), "\n")
}

// put writes cells from a point on, as far as they lie within a rectangle. A wide character that
// does so only in part becomes blanks.
func (c Canvas) put(within image.Rectangle, at image.Point, cells []Cell) {
	for len(cells) > 0 && at.X < within.Max.X {
		width := 1
		for width < len(cells) && cells[width].Text == "" {
			width++
		}
		isCut := at.X < within.Min.X || at.X+width > within.Max.X
		for _, cell := range cells[:width] {
			if isCut {
				cell.Text = " "
			}
			if at.In(within) {
				c[at.Y][at.X] = cell
			}
			at.X++
		}
		cells = cells[width:]
	}
}

// cellsOf splits text into cells. A newline gets one of its own.
func cellsOf(text Text) (cells []Cell) {
	for _, span := range text {
		for rest, state := span.Text, -1; rest != ""; {
			var cluster string
			var width int
			cluster, rest, width, state = uniseg.FirstGraphemeClusterInString(rest, state)
			if width > 0 || cluster == "\n" {
				cells = append(cells, Cell{cluster, span.Style})
			}
			for range width - 1 {
				cells = append(cells, Cell{"", span.Style})
			}
		}
	}
	return cells
}

// wrap breaks cells into lines at newlines, and at spaces where they would pass the width.
func wrap(cells []Cell, width int) (lines [][]Cell) {
	start, space, character := 0, -1, 0
	for i, cell := range cells {
		if cell.Text != "" {
			character = i
		}
		switch {
		case cell.Text == "\n", cell.Text == " " && i-start >= width:
			lines = append(lines, cells[start:i])
			start = i + 1
		case cell.Text == " ":
			space = i
		case i-start < width:
		case space > start:
			lines = append(lines, cells[start:space])
			start = space + 1
		case character > start:
			lines = append(lines, cells[start:character])
			start = character
		}
	}
	return append(lines, cells[start:])
}
