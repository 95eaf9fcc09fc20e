package console

import (
	"image"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// draw fills in the frame's screen, and what packs add to it.
func (t *turn) draw() {
	t.drawPanels()
	if t.input.Map {
		return
	}
	compose := t.makeRoom()
	t.frame.Screen = compose(t.drawScreen())
	t.frame.HUD = nil
	t.placeFocus()
	t.frame.Dialog = nil
}

// drawScreen returns the console's own screen, or nil. A function that goes wrong gives its message instead.
func (t *turn) drawScreen() (n *screen.Node) {
	if t.Console.Pack == "" {
		return t.fallbackScreen()
	}
	if t.Console.Screen == nil {
		return nil
	}
	described, err := t.callWithin(engine.RequestBudget, t.Console.Screen)
	if err == nil && isShown(described) {
		n, err = screen.Parse(described, "screen", t)
		if err != nil {
			err = t.fault(err)
		}
	}
	if err != nil {
		t.frame.Faults++
		t.noteFailure(err)
		return &screen.Node{Kind: screen.Words, Text: screen.Alarm(err.Error())}
	}
	return n
}

func isShown(described engine.Value) bool { return described != nil && described != engine.Bool(false) }

// Map implements screen.World, with as much as the whole screen could show. Each look gets a symbol of its own.
func (t *turn) Map(centre [2]int, mark *[2]int) *screen.Node {
	const firstSymbol = 0x10000 // from here on, no code point is a surrogate
	world := t.Table.World()
	at := image.Pt(centre[0], centre[1])
	area := render.Around(at, image.Pt(t.input.Width, t.input.Height), render.Bounds(world).Max)
	looks := make([]screen.Span, area.Dx()*area.Dy())
	look := func(p image.Point) *screen.Span { return &looks[(p.Y-area.Min.Y)*area.Dx()+p.X-area.Min.X] }
	for i := range looks {
		looks[i].Text = " "
	}
	for p, glyph := range render.Glyphs(world, area) {
		*look(p) = screen.Span{Text: glyph.Text, Style: screen.Style{Color: tinted(glyph.Color, t.frame.Tint), Bold: glyph.Entity}}
	}
	if mark != nil && image.Pt(mark[0], mark[1]).In(area) {
		look(image.Pt(mark[0], mark[1])).Reverse = true
	}
	n := &screen.Node{Kind: screen.Grid, Grow: true, Legend: map[string]screen.Span{}, Focus: [2]int{at.X - area.Min.X, at.Y - area.Min.Y}}
	symbols := map[screen.Span]rune{{Text: " "}: ' '}
	for y := range area.Dy() {
		row := make([]rune, area.Dx())
		for x := range row {
			span := looks[y*area.Dx()+x]
			if symbols[span] == 0 {
				symbols[span] = rune(firstSymbol + len(symbols))
				n.Legend[string(symbols[span])] = span
			}
			row[x] = symbols[span]
		}
		n.Cells = append(n.Cells, string(row))
	}
	return n
}
