package screen

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

// Draw lays a screen out in some room, with the end of the log in each of its log nodes.
func Draw(n *Node, log []Text, size image.Point) Canvas {
	size = image.Pt(min(max(size.X, 0), MaxSide), min(max(size.Y, 0), MaxSide))
	d := drawer{layout: layout{log, map[measured]image.Point{}}, canvas: newCanvas(size)}
	d.draw(d.spelled(n), image.Rectangle{Max: size})
	return d.canvas
}

// Height returns the rows that a screen asks for at some width.
func Height(n *Node, width int) int {
	l := &layout{sizes: map[measured]image.Point{}}
	return l.size(l.spelled(n), width).Y
}

type drawer struct {
	layout
	canvas Canvas
	focus  int // the row of the focused node
}

func (d *drawer) draw(n *Node, r image.Rectangle) {
	if n.Width > 0 {
		r.Max.X = min(r.Max.X, r.Min.X+n.Width)
	}
	if n.Height > 0 {
		r.Max.Y = min(r.Max.Y, r.Min.Y+n.Height)
	}
	if n.Title != nil && r.Dx() >= 2 && r.Dy() >= 2 {
		d.frame(n, r)
		r = r.Inset(1)
	}
	if r.Empty() {
		return
	}
	if n.Focused {
		d.focus = r.Min.Y
	}
	if n.Scrolls {
		d.scrolled(n, r)
	} else {
		d.content(n, r)
	}
}

// scrolled draws a node at its whole height, and shows the part around the focus.
func (d *drawer) scrolled(n *Node, r image.Rectangle) {
	size := image.Pt(r.Dx(), min(max(d.contentSize(n, r.Dx()).Y, r.Dy()), MaxSide))
	whole := drawer{layout: d.layout, canvas: newCanvas(size)}
	whole.content(n, image.Rectangle{Max: size})
	shown := render.Around(image.Pt(0, whole.focus), r.Size(), size)
	for y, row := range whole.canvas[shown.Min.Y:shown.Max.Y] {
		copy(d.canvas[r.Min.Y+y][r.Min.X:], row)
	}
}

func (d *drawer) content(n *Node, r image.Rectangle) {
	switch n.Kind {
	case Rows:
		for i, height := range d.rowHeights(n, r.Size()) {
			d.draw(n.Children[i], r.Intersect(image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+height)))
			r.Min.Y += height
		}
	case Columns:
		for i, width := range d.columnWidths(n, r.Dx()) {
			d.draw(n.Children[i], r.Intersect(image.Rect(r.Min.X, r.Min.Y, r.Min.X+width, r.Max.Y)))
			r.Min.X += width + columnGap
		}
	case Words:
		d.lines(wrap(cellsOf(n.Text), r.Dx()), n.Align, r)
	case Grid:
		d.grid(n, r)
	case Bar:
		d.bar(n, r)
	case Log:
		d.logEnd(r)
	}
}

func (d *drawer) frame(n *Node, r image.Rectangle) {
	style := Style{Color: n.Frame, Dim: n.Frame == ""}
	row := func(y int, left, middle, right string) {
		d.canvas.put(r, image.Pt(r.Min.X, y), cellsOf(Styled(left+strings.Repeat(middle, r.Dx()-2)+right, style)))
	}
	for y := r.Min.Y + 1; y < r.Max.Y-1; y++ {
		d.canvas[y][r.Min.X], d.canvas[y][r.Max.X-1] = Cell{"│", style}, Cell{"│", style}
	}
	row(r.Min.Y, "┌", "─", "┐")
	row(r.Max.Y-1, "└", "─", "┘")
	if *n.Title != "" {
		top := image.Rect(r.Min.X+1, r.Min.Y, r.Max.X-1, r.Min.Y+1)
		d.canvas.put(top, top.Min, cellsOf(Styled(" "+*n.Title+" ", Style{Color: n.Frame, Bold: true})))
	}
}

func (d *drawer) lines(lines [][]Cell, align string, r image.Rectangle) {
	for y, line := range lines[:min(len(lines), r.Dy())] {
		indent := map[string]int{"center": (r.Dx() - len(line)) / 2, "right": r.Dx() - len(line)}[align]
		d.canvas.put(r, r.Min.Add(image.Pt(indent, y)), line)
	}
}

func (d *drawer) logEnd(r image.Rectangle) {
	var lines [][]Cell
	for i := len(d.log) - 1; i >= 0 && len(lines) < r.Dy(); i-- {
		lines = append(wrap(cellsOf(d.log[i]), r.Dx()), lines...)
	}
	d.lines(lines[max(len(lines)-r.Dy(), 0):], "", r)
}

func (d *drawer) grid(n *Node, r image.Rectangle) {
	width := n.cellWidth()
	shown := render.Around(image.Pt(n.Focus[0], n.Focus[1]), image.Pt(r.Dx()/width, r.Dy()), n.gridSize())
	drawn := map[rune][]Cell{}
	for y, row := range n.Cells[shown.Min.Y:shown.Max.Y] {
		symbols := []rune(row)
		for x, symbol := range symbols[min(shown.Min.X, len(symbols)):min(shown.Max.X, len(symbols))] {
			if drawn[symbol] == nil {
				drawn[symbol] = n.gridCell(symbol, width)
			}
			d.canvas.put(r, r.Min.Add(image.Pt(x*width, y)), drawn[symbol])
		}
	}
}

// gridCell returns exactly width cells.
func (n *Node) gridCell(symbol rune, width int) []Cell {
	span, styled := n.Legend[string(symbol)]
	if !styled {
		span.Text = printable(string(symbol))
	}
	cells := cellsOf(Text{span})
	if len(cells) > width || symbol == '\n' {
		cells = []Cell{{"?", span.Style}}
	}
	return append(cells, slices.Repeat([]Cell{{" ", span.Style}}, width-len(cells))...)
}

func (d *drawer) bar(n *Node, r image.Rectangle) {
	label := wrap(cellsOf(n.Text), MaxSide)[0]
	if len(label) > 0 {
		label = append(label, Cell{Text: " "})
	}
	figures := cellsOf(Plain(" " + string(engine.AppendJSON(nil, engine.Number(n.Value))) + "/" + string(engine.AppendJSON(nil, engine.Number(n.Max)))))
	length := max(r.Dx()-len(label)-len(figures), 0)
	filled := 0
	if n.Max > 0 && n.Value > 0 {
		filled = min(max(int(math.Round(min(n.Value/n.Max, 1)*float64(length))), 1), length)
	}
	gauge := Text{{Text: strings.Repeat("█", filled), Style: Style{Color: cmp.Or(n.Color, "#4caf50")}}, {Text: strings.Repeat("░", length-filled), Style: Style{Dim: true}}}
	d.canvas.put(r, r.Min, slices.Concat(label, cellsOf(gauge), figures))
}
