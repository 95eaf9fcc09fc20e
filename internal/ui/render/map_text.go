package render

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/sandboxctl/sandboxctl/engine"
)

// maxListedMobs keeps the list under a crowded map short.
const maxListedMobs = 40

// Map returns an area of the map with one character a cell, then its legend and the entities in it.
func (s Style) Map(w engine.WorldState, area image.Rectangle) string {
	cells := make([]*figure, area.Dx()*area.Dy())
	drawn := map[*figure]string{nil: s.Dim(string(engine.EmptySymbol))}
	var legend []*figure
	for at, f := range scene(w, area) {
		cells[(at.Y-area.Min.Y)*area.Dx()+at.X-area.Min.X] = f
		if drawn[f] == "" {
			drawn[f] = s.tinted(f.color, narrowGlyph(f))
			legend = append(legend, f)
		}
	}
	var b strings.Builder
	for row := range slices.Chunk(cells, area.Dx()) {
		for _, f := range row {
			b.WriteString(drawn[f])
		}
		b.WriteString("\n")
	}
	fmt.Fprintf(&b, "\n%s\n", s.Dim(fmt.Sprintf("%d by %d, tick %d", w.Width(), w.Height(), w.Ticks())))
	slices.SortFunc(legend, func(a, b *figure) int { return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(a.label, b.label)) })
	for row := range slices.Chunk(legend, 4) {
		var line string
		for _, f := range row {
			line += fmt.Sprintf("%s %-18s", drawn[f], s.Plain(f.label)+" ")
		}
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	s.listEntities(&b, w, area)
	return b.String()
}

// narrowGlyph keeps the columns straight: a wide character such as an emoji gives way to the initial.
func narrowGlyph(f *figure) string {
	if uniseg.StringWidth(f.glyph) != 1 {
		return newFigure(f.label, engine.Look{}, f.role).glyph
	}
	return f.glyph
}

func (s Style) listEntities(b *strings.Builder, w engine.WorldState, area image.Rectangle) {
	var lines []string
	add := func(e engine.Entity, what string) {
		lines = append(lines, fmt.Sprintf("%s: %s at %v, %d/%d HP\n", s.Bold(e.ID()), s.Plain(what), e.Position(), e.HP(), e.Stats().MaxHP))
	}
	for _, player := range w.Players() {
		add(player.Entity, "player")
	}
	mobs := 0
	for e := range w.Entities() {
		if _, isMob := e.AsMob(); isMob && pointOf(e).In(area) {
			mobs++
			if mobs <= maxListedMobs {
				add(e, e.Name())
			}
		}
	}
	if mobs > maxListedMobs {
		lines = append(lines, "and "+Count(mobs-maxListedMobs, "more mob")+"\n")
	}
	if len(lines) > 0 {
		b.WriteString("\n" + strings.Join(lines, ""))
	}
}
