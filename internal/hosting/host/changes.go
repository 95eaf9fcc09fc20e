package host

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
)

// maxChanges is the most changes that an update lists. Past that it says to fetch the view again.
const maxChanges = 20_000

// Changes say where a state may differ from an earlier one, each list in order.
type Changes struct {
	Blocks, Ground []engine.Cell
	Attached       []engine.Cell // the blocks whose data or timer
	Entities       []EntityChange
	Chests         bool // whether any has changed
	Data           bool // whether any pack's data has, of its own or on a block or an entity, or any player's roles

	Reloaded bool
	Stale    bool // anything may have changed, and the lists are empty
}

// An EntityChange is what has happened to an entity, or to a player who has left.
type EntityChange struct {
	ID string
	// Altered means that it has come or gone, or that anybody can see a change besides a move.
	Altered bool
	// These two are given only if it is not Altered. Secret is a change that only its owner or the operator can see.
	Moved, Secret bool
}

type changeKind uint8

// Those of entities come first, and the strongest of them first.
const (
	altered changeKind = iota
	moved
	secret
	block
	pile
	attached
	chests
	packData
	reloaded
	tooMuch
)

// A change names a thing, and the way in which it changed.
type change struct {
	kind changeKind
	id   string
	cell engine.Cell
}

// A mark is a change, with the seq of the input that made it.
type mark struct {
	seq uint64
	change
}

func (c change) bytes() int64 {
	const markBytes = 64
	return markBytes + int64(len(c.id))
}

// appendMarks appends the changes that were found between two states.
func appendMarks(marks []mark, before, after history.State, found *engine.Changes) []mark {
	add := func(c change) { marks = append(marks, mark{after.Seq, c}) }
	if before.Packs.Digest != after.Packs.Digest {
		add(change{kind: reloaded})
		return marks
	}
	if len(found.Blocks)+len(found.Ground)+len(found.Attached)+len(found.Entities) > maxChanges {
		add(change{kind: tooMuch})
		return marks
	}
	hasData := len(found.Packs) > 0
	for _, id := range found.Entities {
		how, data := howChanged(id, &before.World, &after.World)
		hasData = hasData || data
		if how.Altered {
			add(change{kind: altered, id: id})
		}
		if how.Moved {
			add(change{kind: moved, id: id})
		}
		if how.Secret {
			add(change{kind: secret, id: id})
		}
	}
	for _, cell := range found.Attached {
		add(change{kind: attached, cell: cell})
		hasData = hasData || dataAt(cell, &before.World) != dataAt(cell, &after.World)
	}
	for _, cell := range found.Blocks {
		add(change{kind: block, cell: cell})
	}
	for _, cell := range found.Ground {
		add(change{kind: pile, cell: cell})
	}
	if len(found.Chests) > 0 {
		add(change{kind: chests})
	}
	if hasData {
		add(change{kind: packData})
	}
	return marks
}

// merge lists each thing once. It reorders the marks.
func merge(marks []mark) (c Changes) {
	slices.SortFunc(marks, func(a, b mark) int {
		return cmp.Or(strings.Compare(a.id, b.id), cmp.Compare(a.kind, b.kind), cmp.Compare(a.cell.Y, b.cell.Y), cmp.Compare(a.cell.X, b.cell.X))
	})
	for _, m := range slices.CompactFunc(marks, func(a, b mark) bool { return a.change == b.change }) {
		switch m.kind {
		case altered, moved, secret:
			c.addEntity(m.change)
		case attached:
			c.Attached = append(c.Attached, m.cell)
		case block:
			c.Blocks = append(c.Blocks, m.cell)
		case pile:
			c.Ground = append(c.Ground, m.cell)
		case chests:
			c.Chests = true
		case packData:
			c.Data = true
		case reloaded:
			c.Reloaded = true
		case tooMuch:
			c.Stale = true
		}
	}
	if c.Stale || c.Reloaded || len(c.Blocks)+len(c.Ground)+len(c.Attached)+len(c.Entities) > maxChanges {
		return Changes{Reloaded: c.Reloaded, Stale: true}
	}
	return c
}

// addEntity takes the changes of entities in order of ID, and each one's strongest first.
func (c *Changes) addEntity(next change) {
	last := len(c.Entities) - 1
	switch {
	case last < 0 || c.Entities[last].ID != next.id:
		c.Entities = append(c.Entities, EntityChange{next.id, next.kind == altered, next.kind == moved, next.kind == secret})
	case c.Entities[last].Moved:
		c.Entities[last].Secret = true
	}
}
