package engine

import (
	"iter"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// ThingWithID returns "a mob" or "a chest" if one has the ID, and otherwise "". No player can join with such an ID.
func (w WorldState) ThingWithID(id string) string {
	if kind := w.holderOf(id).kind; kind.isThing() {
		return kind.String()
	}
	return ""
}

// ThingsSince yields the IDs of mobs and chests that no mob or chest had in an earlier state. Like
// [WorldState.ChangesSince], it costs what the requests between the two touched.
func (w WorldState) ThingsSince(earlier WorldState) iter.Seq[string] {
	return func(yield func(string) bool) {
		if w.ids == earlier.ids {
			return
		}
		for id, pair := range persist.Diff(earlier.ids, w.ids) {
			if orZero(pair.New).kind.isThing() && !orZero(pair.Old).kind.isThing() && !yield(id) {
				return
			}
		}
	}
}

func (k holderKind) isThing() bool { return k == aMob || k == aChest }
