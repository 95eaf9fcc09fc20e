package loader

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// A Place is a line of a pack's file, which is named as scripts name it.
type Place struct {
	File string
	Line int
}

// notePlaces keeps where each definition is, so that its parsed form can go.
func (b *builder) notePlaces() {
	b.set.places = map[string]map[string]diag.Pos{}
	b.set.overrides = map[[2]string][]diag.Pos{}
	for _, r := range b.registries() {
		places := make(map[string]diag.Pos, len(r.byID))
		for id, def := range r.byID {
			places[id] = def.node.Pos
			if def.overrides != nil {
				b.set.overrides[[2]string{r.noun, id}] = def.overrides
			}
		}
		b.set.places[r.noun] = places
	}
}

// Place returns where an item, recipe, mob, effect or stat was first defined, with the file named as scripts name it.
func (s *Set) Place(noun, id string) (file string, line int) { return s.placeOf(s.places[noun][id]) }

// Overrides returns where a definition was changed afterwards, in load order.
func (s *Set) Overrides(noun, id string) (places []Place) {
	for _, pos := range s.overrides[[2]string{noun, id}] {
		file, line := s.placeOf(pos)
		if file != "" {
			places = append(places, Place{file, line})
		}
	}
	return places
}

func (s *Set) placeOf(pos diag.Pos) (file string, line int) {
	for _, source := range s.Sources {
		if within, err := filepath.Rel(source.Dir, pos.File); err == nil && !strings.HasPrefix(within, "..") {
			if _, held := source.Files[filepath.ToSlash(within)]; held {
				return source.Name + "/" + filepath.ToSlash(within), pos.Line
			}
		}
	}
	return "", 0
}

// ManifestFile names a pack and its dependencies.
const ManifestFile = manifestFile

// RulePaths returns the names at the top of a pack that its rules are read from.
func RulePaths() []string { return append(slices.Sorted(maps.Keys(ruleFolders)), manifestFile) }

// OnDisk reports whether the pack was read from a folder, where it may change.
func (s *Source) OnDisk() bool { return s.onDisk }
