// Package colors reads colours as packs write them.
package colors

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// Parse turns "#rrggbb", "#rgb" and the names of CSS into "#rrggbb". Its error follows "color is".
func Parse(text string) (string, error) {
	lower := strings.ToLower(text)
	if named, ok := colornames.Map[lower]; ok {
		return Hex(named), nil
	}
	if digits, ok := strings.CutPrefix(lower, "#"); ok && strings.Trim(digits, "0123456789abcdef") == "" {
		switch len(digits) {
		case 6:
			return lower, nil
		case 3:
			return string([]byte{'#', digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]}), nil
		}
	}
	return "", fmt.Errorf(`%.40q; it must look like "#80c0ff", or be a name such as "teal"%s`, text, suggest.Hint(lower, slices.Values(colornames.Names)))
}

// Hex writes a colour as "#rrggbb".
func Hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// RGBA reads a colour as [Hex] writes it.
func RGBA(hex string) color.RGBA {
	rgb, _ := strconv.ParseUint(strings.TrimPrefix(hex, "#"), 16, 24) // anything else is black
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}
