package render

import (
	"cmp"
	"image"
	"image/color"
	"iter"
	"strings"
	"unicode"

	"github.com/sandboxctl/sandboxctl/engine"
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
		if initial = strings.ToLower(string(first)); r == blockRole {
			initial = strings.ToUpper(initial)
		}
	}
	return &figure{id, cmp.Or(look.Glyph, initial), colorOf(look.Color, id), r}
}

// scene yields what is in an area of the map in drawing order: blocks, piles, mobs, players.
// Things of one sort share one figure.
func scene(w engine.WorldState, area image.Rectangle) iter.Seq2[image.Point, *figure] {
	return func(yield func(image.Point, *figure) bool) {
		blocks, mobs := map[engine.Item]*figure{}, map[string]*figure{}
		player := &figure{"player", "@", playerColor, playerRole}
		pile := &figure{"dropped items", "_", pileColor, pileRole}
		for cell, block := range w.Blocks() {
			if cell.Y >= area.Max.Y {
				break
			}
			if at := image.Point(cell); at.In(area) {
				if blocks[block] == nil {
					blocks[block] = newFigure(block.ID(), block.Look(), blockRole)
				}
				if !yield(at, blocks[block]) {
					return
				}
			}
		}
		for p := range w.Piles() {
			if at := image.Point(p.Cell); at.In(area) && !yield(at, pile) {
				return
			}
		}
		for e := range w.Entities() {
			if mob, ok := e.AsMob(); ok && pointOf(e).In(area) {
				if mobs[e.Name()] == nil {
					mobs[e.Name()] = newFigure(e.Name(), mob.Template().Look(), mobRole)
				}
				if !yield(pointOf(e), mobs[e.Name()]) {
					return
				}
			}
		}
		for _, p := range w.Players() {
			if at := pointOf(p.Entity); at.In(area) && !yield(at, player) {
				return
			}
		}
	}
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
	width, height = min(width, w.Width()), min(height, w.Height())
	x, y := min(max(centre.X-width/2, 0), w.Width()-width), min(max(centre.Y-height/2, 0), w.Height()-height)
	return image.Rect(x, y, x+width, y+height)
}
