// Package render shows results, statistics and maps to people: as text for a terminal, as JSON and as pictures.
// Text from players and packs is always escaped, so that it cannot steer a terminal.
package render

import (
	"fmt"
	"hash/fnv"
	"image/color"
	"strconv"

	"github.com/sandboxctl/sandboxctl/internal/text/colors"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// A Style says whether text may carry colour codes. Its methods escape the text that they are given.
type Style struct{ Color bool }

func (s Style) paint(code, text string) string {
	text = textfile.Printable(text)
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Plain only escapes.
func (Style) Plain(text string) string { return textfile.Printable(text) }

// Bold is for headings.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim is for what matters least.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Bad is for errors and rejections.
func (s Style) Bad(text string) string { return s.paint("31", text) }

// Good is for success.
func (s Style) Good(text string) string { return s.paint("32", text) }

// Warning is for what may be a mistake.
func (s Style) Warning(text string) string { return s.paint("33", text) }

func (s Style) tinted(c color.RGBA, text string) string {
	return s.paint(fmt.Sprintf("38;2;%d;%d;%d", c.R, c.G, c.B), text)
}

// colorOf reads "#rrggbb". For no colour it makes a mid-tone from the ID, the same every time.
func colorOf(hex, id string) color.RGBA {
	if hex != "" {
		return colors.RGBA(hex)
	}
	hash := fnv.New32a()
	hash.Write([]byte(id))
	rgb := hash.Sum32()&0x7f7f7f + 0x606060
	return color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}
}

// Count returns a number with its noun, as in "1 request" or "1,200 requests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number writes a count with commas between its thousands.
func Number[N int | int64](n N) string {
	text := strconv.FormatInt(int64(n), 10)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
