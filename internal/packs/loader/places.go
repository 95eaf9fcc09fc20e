package loader

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// notePlaces keeps where each definition is, so that its parsed form can go.
func (b *builder) notePlaces() {
	b.set.places = map[string]map[string]diag.Pos{}
	for _, r := range b.registries() {
		places := make(map[string]diag.Pos, len(r.byID))
		for id, def := range r.byID {
			places[id] = def.node.Pos
		}
		b.set.places[r.noun] = places
	}
}

// Place returns where an item, recipe, mob, effect or stat was first defined, with the file named as scripts name it.
func (s *Set) Place(noun, id string) (file string, line int) {
	pos := s.places[noun][id]
	for _, source := range s.Sources {
		if within, err := filepath.Rel(source.Dir, pos.File); err == nil && !strings.HasPrefix(within, "..") {
			if _, held := source.Files[filepath.ToSlash(within)]; held {
				return source.Name + "/" + filepath.ToSlash(within), pos.Line
			}
		}
	}
	return "", 0
}

// RulePaths returns the names at the top of a pack that its rules are read from.
func RulePaths() []string { return append(slices.Sorted(maps.Keys(ruleFolders)), manifestFile) }

// OnDisk reports whether the pack was read from a folder, where it may change.
func (s *Source) OnDisk() bool { return s.onDisk }
