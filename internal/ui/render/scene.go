package render

import (
	"cmp"
	"image"
	"image/color"
	"iter"
	"strings"
	"unicode"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/colors"
)

var (
	playerColor = color.RGBA{0xff, 0xd7, 0x40, 0xff}
	pileColor   = color.RGBA{0xe8, 0xc8, 0x98, 0xff}
)

// A figure is how one sort of thing appears on the map.
type figure struct {
	label string
	glyph string
	color color.RGBA
	role  role
}

type role uint8

const (
	blockRole role = iota
	pileRole
	mobRole
	playerRole
)

// newFigure falls back on the ID's initial: a capital for a block, a small letter for a mob.
func newFigure(id string, look engine.Look, r role) *figure {
	initial := "?"
	if first := []rune(id)[0]; first < unicode.MaxASCII && unicode.IsLetter(first) {
		initial = strings.ToLower(string(first))
		if r == blockRole {
			initial = strings.ToUpper(initial)
		}
	}
	return &figure{id, cmp.Or(look.Glyph, initial), colorOf(look.Color, id), r}
}

// FilledLook returns the look of an item or a mob with the defaults for what it leaves open.
func FilledLook(id string, look engine.Look, isMob bool) engine.Look {
	r := blockRole
	if isMob {
		r = mobRole
	}
	f := newFigure(id, look, r)
	look.Glyph = f.glyph
	look.Color = colors.Hex(f.color)
	return look
}

// scene yields what is in an area of the map in drawing order: blocks, piles, mobs, players.
// Things of one sort share one figure.
func scene(w engine.WorldState, area image.Rectangle) iter.Seq2[image.Point, *figure] {
	return func(yield func(image.Point, *figure) bool) {
		blocks := map[engine.Item]*figure{}
		mobs := map[string]*figure{}
		player := &figure{"player", "@", playerColor, playerRole}
		pile := &figure{"dropped items", "_", pileColor, pileRole}
		for cell, block := range w.BlocksIn(Area(area)) {
			if blocks[block] == nil {
				blocks[block] = newFigure(block.ID(), block.Look(), blockRole)
			}
			if !yield(image.Point(cell), blocks[block]) {
				return
			}
		}
		for p := range w.PilesIn(Area(area)) {
			if !yield(image.Point(p.Cell), pile) {
				return
			}
		}
		var players []image.Point
		for e := range w.EntitiesIn(Area(area)) {
			if mob, ok := e.AsMob(); !ok {
				players = append(players, pointOf(e))
			} else {
				if mobs[e.Name()] == nil {
					mobs[e.Name()] = newFigure(e.Name(), mob.Template().Look(), mobRole)
				}
				if !yield(pointOf(e), mobs[e.Name()]) {
					return
				}
			}
		}
		for _, at := range players {
			if !yield(at, player) {
				return
			}
		}
	}
}

// A Glyph is how a cell looks with one character to a cell.
type Glyph struct {
	Text   string
	Color  string // "#rrggbb"
	Entity bool
}

// Glyphs yields the cells of an area that are not empty. Of several in one place, the last is on top.
func Glyphs(w engine.WorldState, area image.Rectangle) iter.Seq2[image.Point, Glyph] {
	return func(yield func(image.Point, Glyph) bool) {
		glyphs := map[*figure]Glyph{}
		for at, f := range scene(w, area) {
			if _, known := glyphs[f]; !known {
				glyphs[f] = Glyph{narrowGlyph(f), colors.Hex(f.color), f.role >= mobRole}
			}
			if !yield(at, glyphs[f]) {
				return
			}
		}
	}
}

// Area returns a rectangle as the engine takes it.
func Area(r image.Rectangle) engine.Area {
	return engine.Area{X: r.Min.X, Y: r.Min.Y, Width: r.Dx(), Height: r.Dy()}
}

func pointOf(e engine.Entity) image.Point { return image.Point(e.Position().Cell()) }

// Bounds returns the whole map as an area.
func Bounds(w engine.WorldState) image.Rectangle { return image.Rect(0, 0, w.Width(), w.Height()) }

// Window returns at most width by height cells of the map, around the first player or else the spawn.
func Window(w engine.WorldState, width, height int) image.Rectangle {
	centre := image.Point(w.Spawn().Cell())
	if players := w.Players(); len(players) > 0 {
		centre = pointOf(players[0].Entity)
	}
	return Around(centre, image.Pt(width, height), Bounds(w).Max)
}

// Around returns the rectangle of at most some size that lies within the whole and is nearest to centred.
func Around(centre, size, whole image.Point) image.Rectangle {
	width := min(size.X, whole.X)
	height := min(size.Y, whole.Y)
	x := min(max(centre.X-width/2, 0), whole.X-width)
	y := min(max(centre.Y-height/2, 0), whole.Y-height)
	return image.Rect(x, y, x+width, y+height)
}
