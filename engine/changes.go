package engine

import (
	"cmp"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// Changes say where two states may differ, each list in order. They leave out what only time changes:
// the tick, durations that run down, and regeneration between an entity's other changes.
type Changes struct {
	Blocks   []Cell
	Ground   []Cell
	Chests   []string
	Entities []string // players who have left included
	Packs    []string // whose data
	Attached []Cell   // the blocks whose data or timer
}

// IsEmpty reports whether nothing is listed.
func (c Changes) IsEmpty() bool {
	return len(c.Blocks)+len(c.Ground)+len(c.Chests)+len(c.Entities)+len(c.Packs)+len(c.Attached) == 0
}

// ChangesSince compares the state with another. If one came from the other by requests, it costs what
// they touched. Otherwise it costs the whole world, and lists much that is equal.
func (w WorldState) ChangesSince(earlier WorldState) (c Changes) {
	for first, pair := range persist.Diff(earlier.blocks.strips, w.blocks.strips) {
		if old, current := orZero(pair.Old), orZero(pair.New); old != current {
			old = cmp.Or(old, &emptyStrip)
			current = cmp.Or(current, &emptyStrip)
			for i := range stripLength {
				if old.at(i).ID() != current.at(i).ID() {
					c.Blocks = append(c.Blocks, (first + cellKey(i)).cell())
				}
			}
		}
	}
	for key, pair := range persist.Diff(earlier.ground, w.ground) {
		if !slices.EqualFunc(orZero(pair.Old).slots, orZero(pair.New).slots, ItemStack.Equal) {
			c.Ground = append(c.Ground, key.cell())
		}
	}
	for name, pair := range persist.Diff(earlier.packs, w.packs) {
		if orZero(pair.Old).data != orZero(pair.New).data {
			c.Packs = append(c.Packs, name)
		}
	}
	for key, pair := range persist.Diff(earlier.attachments.Map(), w.attachments.Map()) {
		if orZero(orZero(pair.Old)) != orZero(orZero(pair.New)) {
			c.Attached = append(c.Attached, key.cell())
		}
	}
	c.Chests = changedIDs(nil, earlier.chests, w.chests, func(chest *PlacedChest) string { return chest.ID })
	c.Entities = changedIDs(nil, earlier.entities.byArrival.Map(), w.entities.byArrival.Map(), (*Entity).ID)
	c.Entities = changedIDs(c.Entities, earlier.absent, w.absent, (*Entity).ID)
	return c
}

var emptyStrip strip

// changedIDs adds to a sorted list the IDs of the things that are not the same in two maps.
func changedIDs[K cmp.Ordered, T any](ids []string, old, current persist.Map[K, *T], idOf func(*T) string) []string {
	for _, pair := range persist.Diff(old, current) {
		if both := [...]*T{orZero(pair.Old), orZero(pair.New)}; both[0] != both[1] {
			for _, thing := range both {
				if thing != nil {
					ids = append(ids, idOf(thing))
				}
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
