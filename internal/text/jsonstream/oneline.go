package jsonstream

import (
	"encoding/binary"
	"math/bits"
)

// A word holds eight bytes of text, and c*ones repeats c in each.
const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
	lows  = 0x7f * ones
)

// matches sets the high bit of each byte of word that equals c.
func matches(word uint64, c byte) uint64 {
	difference := word ^ uint64(c)*ones
	return ^(difference&lows + lows | difference) & highs
}

// oneLineObject is the fast path for JSON Lines. It returns the length of the
// object that text starts with, if that is whole, well nested, on one line and
// free of escapes. Otherwise it returns 0, and [Scanner.object] decides.
func oneLineObject(text []byte) int {
	var (
		depth    int
		arrays   uint64 // as in Scanner.object
		inString uint64 // 1 if the last word ended inside a string
	)
	for i := 0; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		// The product sums the quotes up to each byte: an odd sum is inside a string.
		quotes := (matches(word, '"')>>7 + inString) * ones
		inString = quotes >> 56 & 1
		// Setting 0x20 folds [ \ ] onto { | }, and adding 5 carries from { upwards.
		candidates := ((word|0x20*ones)&lows+5*ones)&^word&highs | matches(word, '\n')
		for ; candidates != 0; candidates &= candidates - 1 {
			shift := bits.TrailingZeros64(candidates) & 56
			switch c := byte(word >> shift); {
			case c == '\n' || c == '\\':
				return 0
			case quotes>>shift&1 != 0:
			case c == '{' || c == '[':
				depth++
				if depth > MaxDepth {
					return 0
				}
				arrays <<= 1
				if c == '[' {
					arrays |= 1
				}
			case c == '}' || c == ']':
				if (c == ']') != (arrays&1 != 0) {
					return 0
				}
				arrays >>= 1
				depth--
				if depth == 0 {
					return i + shift/8 + 1
				}
			}
		}
	}
	return 0
}
