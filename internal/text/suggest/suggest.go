// Package suggest finds the name that a misspelt one was probably meant to be.
package suggest

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// maxLength keeps the quadratic comparison cheap. Longer names get no suggestion.
const maxLength = 64

// MaxHints is how many of one run's mistakes are worth a search through a long list of names.
// Searching for every one would take time in the square of the input.
const MaxHints = 200

// Closest returns the first of the candidates nearest to name, if one is near enough to be a slip:
// about one wrong letter in three, not counting letter case.
func Closest(name string, candidates iter.Seq[string]) (best string, ok bool) {
	if name == "" || len(name) > maxLength {
		return "", false
	}
	lower := strings.ToLower(name)
	limit := min(max(utf8.RuneCountInString(lower)/3, 1), 3)
	for candidate := range candidates {
		if candidate == name || len(candidate) > len(name)+limit || len(name) > len(candidate)+limit {
			continue
		}
		if d := distance(lower, strings.ToLower(candidate)); d <= limit {
			best, ok, limit = candidate, true, d-1
		}
	}
	return best, ok
}

// Hint returns ` (did you mean "x"?)` for the closest candidate, or nothing.
func Hint(name string, candidates iter.Seq[string]) string {
	if best, ok := Closest(name, candidates); ok {
		return fmt.Sprintf(" (did you mean %q?)", best)
	}
	return ""
}

// Choices is Hint for a short fixed list, which it spells out when nothing is close.
func Choices(name string, choices []string) string {
	if hint := Hint(name, slices.Values(choices)); hint != "" || len(choices) == 0 {
		return hint
	}
	return " (expected one of: " + strings.Join(choices, ", ") + ")"
}

// distance is the edit distance, but counts one swap of neighbouring letters as a single slip.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d != 2 || len(a) != len(b) {
		return d
	}
	i := 0
	for a[i] == b[i] {
		i++
	}
	if i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
		return 1
	}
	return d
}
