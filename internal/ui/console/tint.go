package console

import (
	"cmp"
	"errors"
	"image/color"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/colors"
)

// glyphTint is how much of a tint a character takes. The whole of a dark one would hide it on a dark terminal.
const glyphTint = 0.6

// addTint multiplies the frame's tint by another. Its error follows "tint is".
func (t *turn) addTint(value engine.Value) error {
	if !isShown(value) {
		return nil
	}
	text, isText := value.(engine.String)
	if !isText {
		return errors.New(`no colour; it must look like "#5060a0"`)
	}
	tint, err := colors.Parse(string(text))
	if err != nil {
		return err
	}
	t.frame.Tint = multiplied(cmp.Or(t.frame.Tint, "#ffffff"), tint, 1)
	return nil
}

// tinted returns a character's colour under a tint. Either may be empty.
func tinted(ink, tint string) string {
	if tint == "" {
		return ink
	}
	return multiplied(cmp.Or(ink, "#c0c0c0"), tint, glyphTint)
}

func multiplied(ink, tint string, strength float64) string {
	a, b := colors.RGBA(ink), colors.RGBA(tint)
	channel := func(a, b uint8) uint8 { return uint8(float64(a)*(1-strength*(1-float64(b)/255)) + 0.5) }
	return colors.Hex(color.RGBA{R: channel(a.R, b.R), G: channel(a.G, b.G), B: channel(a.B, b.B)})
}
