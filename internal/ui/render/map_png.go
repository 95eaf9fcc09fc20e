package render

import (
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/sandboxctl/sandboxctl/engine"
)

const (
	maxPictureSide = 4096 // pixels
	fullTile       = 20   // pixels a cell, when there is room
	minDetailTile  = 14   // below this a glyph does not fit
	minMarker      = 3    // pixels that an entity takes however far the picture is zoomed out
)

var background = color.RGBA{0x16, 0x1a, 0x22, 0xff}

// Picture draws an area of the map: blocks as squares, piles as diamonds and entities as discs, with
// glyphs if there is room. A large area is scaled down to fit 4,096 pixels a side.
func Picture(w engine.WorldState, area image.Rectangle) image.Image {
	side := max(area.Dx(), area.Dy())
	tile := min(max(maxPictureSide/side, 1), fullTile)
	cellsPerPixel := (side + maxPictureSide - 1) / maxPictureSide
	toPixel := func(p image.Point) image.Point { return p.Sub(area.Min).Mul(tile).Div(cellsPerPixel) }

	last := toPixel(area.Max.Sub(image.Pt(1, 1)))
	picture := image.NewRGBA(image.Rect(0, 0, last.X+tile, last.Y+tile))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(background), image.Point{}, draw.Src)
	sprites := map[*figure]*image.RGBA{}
	for at, f := range scene(w, area) {
		if sprites[f] == nil {
			sprites[f] = sprite(f, tile)
		}
		draw.Draw(picture, sprites[f].Bounds().Add(toPixel(at)), sprites[f], image.Point{}, draw.Over)
	}
	return picture
}

func sprite(f *figure, tile int) *image.RGBA {
	if f.role != blockRole {
		tile = max(tile, minMarker)
	}
	s := image.NewRGBA(image.Rect(0, 0, tile, tile))
	for y := range tile {
		for x := range tile {
			dx, dy := 2*x+1-tile, 2*y+1-tile
			switch {
			case f.role == pileRole && max(dx, -dx)+max(dy, -dy) > tile*3/4:
			case f.role != blockRole && dx*dx+dy*dy > tile*tile:
			case f.role == blockRole && tile >= minDetailTile && (x == tile-1 || y == tile-1):
				s.SetRGBA(x, y, mix(f.color, color.RGBA{}, 25))
			default:
				s.SetRGBA(x, y, f.color)
			}
		}
	}
	if tile >= minDetailTile && f.role != pileRole {
		drawGlyph(s, f)
	}
	return s
}

// drawGlyph draws a glyph that the small built-in font has: faintly on a block, boldly on an entity.
func drawGlyph(s *image.RGBA, f *figure) {
	face := basicfont.Face7x13
	if len(f.glyph) != 1 {
		return
	}
	ink := color.RGBA{}
	strength := 90
	if brightness := (3*int(f.color.R) + 6*int(f.color.G) + int(f.color.B)) / 10; brightness < 100 {
		ink = color.RGBA{0xff, 0xff, 0xff, 0xff}
	}
	if f.role == blockRole {
		strength = 40
	}
	tile := s.Bounds().Dx()
	pen := font.Drawer{Dst: s, Src: image.NewUniform(mix(f.color, ink, strength)), Face: face}
	pen.Dot = fixed.P((tile-face.Width)/2, (tile-face.Height)/2+face.Ascent)
	pen.DrawString(f.glyph)
}

// mix moves a colour some percent of the way to another.
func mix(from, to color.RGBA, percent int) color.RGBA {
	channel := func(a, b uint8) uint8 { return uint8((int(a)*(100-percent) + int(b)*percent) / 100) }
	return color.RGBA{channel(from.R, to.R), channel(from.G, to.G), channel(from.B, to.B), 0xff}
}
