package engine

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A catalog holds the definitions of one sort.
type catalog[T any] struct {
	noun    string
	unknown Code
	byID    map[string]T
	aliases map[string]T // earlier IDs
	ids     []string     // sorted
	misses  *int         // while content or a layout is being checked, how many IDs were not found
}

func (c *catalog[T]) all() []T {
	all := make([]T, len(c.ids))
	for i, id := range c.ids {
		all[i] = c.byID[id]
	}
	return all
}

// find returns a definition, or a rejection that suggests another ID.
func (c *catalog[T]) find(id string) (T, error) {
	found, ok := c.byID[id]
	if !ok {
		found, ok = c.aliases[id]
	}
	if ok {
		return found, nil
	}
	candidates := c.ids
	if c.misses != nil {
		*c.misses++
		if *c.misses > suggest.MaxHints {
			candidates = nil
		}
	}
	return found, reject(c.unknown, "unknown %s %q%s", c.noun, id, suggest.Hint(id, slices.Values(candidates)))
}

// fill builds a catalog. A faulty definition is entered all the same, so that its users are not blamed too.
func fill[D, T any](c *catalog[T], defs []D, report reporter, idOf func(D) string, build func(D, reporter) T) {
	c.byID = make(map[string]T, len(defs))
	section := c.noun + "s"
	for _, def := range defs {
		id := idOf(def)
		report := report.at(section, id)
		if _, taken := c.byID[id]; taken {
			report.errorf("%s %q is defined twice", c.noun, id)
			continue
		}
		if id == "" || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
			report.errorf("the ID %q must be text without control characters, and not empty", id)
		}
		c.byID[id] = build(def, report)
	}
	c.ids = slices.Sorted(maps.Keys(c.byID))
}

// countMisses limits suggestions from now on, or with nil lifts the limit. Nobody else may hold r yet.
func (r *GameRules) countMisses(misses *int) {
	r.items.misses = misses
	r.mobs.misses = misses
	r.effects.misses = misses
}
