package textfile

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes s safe to show on one line of a terminal. Control characters
// (newline and tab included), characters that reorder text, and invalid bytes
// become escapes such as \n, \x1b and \u202e. A clean s is returned as it is,
// without allocating.
func Printable(s string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		if s[i] >= ' ' && s[i] <= '~' {
			i++
			continue
		}
		c, size := utf8.DecodeRuneInString(s[i:])
		if c == utf8.RuneError && size == 1 || steersTerminal(c) {
			quoted := strconv.QuoteToASCII(s[i : i+size])
			out.WriteString(s[copied:i])
			out.WriteString(quoted[1 : len(quoted)-1])
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

func steersTerminal(c rune) bool {
	return unicode.IsControl(c) || unicode.In(c, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
