package tomldoc

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/doc"
)

// Most content files are plain: their strings are on one line and have no escapes, and their other
// scalars are booleans and decimal numbers. The scan leaves nothing to judge in such a file, so it
// does without the library, which would take most of the time.

// hasPlainCharacters reports whether text is UTF-8 with no backslash and no control character that TOML restricts.
func hasPlainCharacters(text string) bool {
	for _, c := range text {
		if c < ' ' && c != '\n' && c != '\t' || c == '\\' || c == 0x7f || c == utf8.RuneError {
			return false
		}
	}
	return true
}

// fillPlain gives a scalar the value that source spells, and reports whether that is plain. The
// source is a whole string on one line, or a bare value, and has plain characters.
func fillPlain(node *doc.Node, source string) bool {
	if source[0] == '"' || source[0] == '\'' {
		node.Kind, node.Text = doc.String, source[1:len(source)-1]
		return true
	}
	if source == "true" || source == "false" {
		return fillScalar(node, source == "true")
	}
	whole, fraction, isFloat := strings.Cut(strings.TrimPrefix(source, "-"), ".")
	if !isDigits(whole) || len(whole) > 1 && whole[0] == '0' || isFloat && !isDigits(fraction) {
		return false
	}
	if isFloat {
		f, err := strconv.ParseFloat(source, 64)
		return err == nil && fillScalar(node, f)
	}
	n, err := strconv.ParseInt(source, 10, 64)
	return err == nil && fillScalar(node, n)
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
}
