package tomltree

import (
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// BurntSushi/toml mistakes the empty key for no key, and refuses leap seconds. Both are valid TOML, so
// the text that it decodes has something else in their place.

// emptyKey stands in for the key "". It is a noncharacter, which Unicode keeps for such uses.
const emptyKey = "\ufdd0"

var leapSecond = regexp.MustCompile(`^((?:\d{4}-\d\d-\d\d[Tt ])?\d\d:\d\d:)60`)

// A standIn is a text for the library, built from left to right.
type standIn struct {
	original string
	text     strings.Builder
	copied   int // bytes of the original
}

func (s *standIn) replace(syntax *unstable.Node, with string) {
	s.text.WriteString(s.original[s.copied:syntax.Raw.Offset])
	s.text.WriteString(with)
	s.copied = int(syntax.Raw.Offset + syntax.Raw.Length)
}

func (s *standIn) noteKey(syntax *unstable.Node) {
	if len(syntax.Data) == 0 {
		s.replace(syntax, `"`+emptyKey+`"`)
	}
}

// noteScalar may change a time freely, since a node keeps the text that was written.
func (s *standIn) noteScalar(syntax *unstable.Node, raw string) {
	if syntax.Kind != unstable.String && strings.Contains(raw, ":60") {
		s.replace(syntax, leapSecond.ReplaceAllString(raw, "${1}59"))
	}
}

// offsetOf converts an offset in the original that lies after every replacement so far.
func (s *standIn) offsetOf(original int) int { return s.text.Len() + original - s.copied }

func (s *standIn) String() string { return s.text.String() + s.original[s.copied:] }
