package loader

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/scripting"
)

// Lua returns what runs the Lua of one of the set's packs, for its tests.
func (s *Set) Lua(source *Source) *scripting.PackLoader { return s.packLua[source] }

// WithMembers returns a pack of the set, and if it is a modpack, those of its members that are in the set.
func (s *Set) WithMembers(source *Source) []*Source {
	sources := []*Source{source}
	members := source.Members()
	for _, other := range s.Sources {
		if slices.Contains(members, other.Dir) {
			sources = append(sources, other)
		}
	}
	return sources
}
