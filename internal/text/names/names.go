// Package names tells which names people would take for one another.
package names

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const blankBraille = '\u2800'

// Plain returns a name without invisible characters or spaces at its ends, in Unicode's form NFKC. Names
// with the same plain form count as duplicates. Letter case still tells names apart.
func Plain(name string) string {
	return strings.TrimSpace(norm.NFKC.String(strings.Map(dropInvisible, name)))
}

func dropInvisible(r rune) rune {
	switch {
	case unicode.IsSpace(r) || r == blankBraille:
		return ' '
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return -1
	}
	return r
}
