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
	if utf8.ValidString(s) && !strings.ContainsFunc(s, steersTerminal) {
		return s
	}
	var out strings.Builder
	for character := range strings.SplitSeq(s, "") {
		if !utf8.ValidString(character) || strings.ContainsFunc(character, steersTerminal) {
			character = strings.Trim(strconv.QuoteToASCII(character), `"`)
		}
		out.WriteString(character)
	}
	return out.String()
}

func steersTerminal(c rune) bool {
	return unicode.IsControl(c) || c > unicode.MaxLatin1 && unicode.In(c, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
