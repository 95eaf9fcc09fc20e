package engine

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Look is how an item or a mob is drawn. Empty fields leave the choice to whoever draws.
type Look struct {
	Glyph string // one character
	Color string // "#rrggbb"
}

var colorPattern = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)

func (l Look) check(report reporter) {
	first, size := utf8.DecodeRuneInString(l.Glyph)
	isBase := func(r rune) bool { return !unicode.IsMark(r) }
	if l.Glyph != "" && (first == utf8.RuneError || !unicode.IsGraphic(first) || strings.ContainsFunc(l.Glyph[size:], isBase)) {
		report.at("glyph").errorf("glyph is %q; it must be one visible character", l.Glyph)
	}
	if l.Color != "" && !colorPattern.MatchString(l.Color) {
		report.at("color").errorf(`color is %q; it must look like "#80c0ff"`, l.Color)
	}
}
