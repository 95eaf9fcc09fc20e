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
	Entities       []EntityChange
	Chests, Data   bool // whether any chest has changed, and any pack's data

	Reloaded bool
	Stale    bool // anything may have changed, and the lists are empty
}

// An EntityChange is the most that has happened to an entity, or to a player who has left.
type EntityChange struct {
	ID string
	// Altered means that it has come or gone, or that anybody can see a change besides a move.
	// If it has not Moved either, the change is secret.
	Altered, Moved bool
}

type changeKind uint8

// Those of entities come first, and the strongest of them first.
const (
	altered changeKind = iota
	moved
	secret
	block
	pile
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

// appendMarks appends the changes between two states. It costs what the inputs between them touched.
func appendMarks(marks []mark, before, after history.State) []mark {
	add := func(c change) { marks = append(marks, mark{after.Seq, c}) }
	if before.Packs.Digest != after.Packs.Digest {
		add(change{kind: reloaded})
		return marks
	}
	found := after.World.ChangesSince(before.World)
	if len(found.Blocks)+len(found.Ground)+len(found.Entities) > maxChanges {
		add(change{kind: tooMuch})
		return marks
	}
	for _, id := range found.Entities {
		add(change{kind: howChanged(id, before.World, after.World), id: id})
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
	if len(found.Packs) > 0 {
		add(change{kind: packData})
	}
	return marks
}

// howChanged compares all that is public of an entity.
func howChanged(id string, before, after engine.WorldState) changeKind {
	old, was := before.Entity(id)
	e, is := after.Entity(id)
	switch {
	case was != is:
		return altered
	case !is:
		return secret
	case old.Name() != e.Name() || old.HP() != e.HP() || old.Stats() != e.Stats() || !slices.Equal(old.Effects(), e.Effects()):
		return altered
	case old.Position() != e.Position():
		return moved
	}
	return secret
}

// merge lists each thing once. It reorders the marks.
func merge(marks []mark) (c Changes) {
	slices.SortFunc(marks, func(a, b mark) int {
		return cmp.Or(strings.Compare(a.id, b.id), cmp.Compare(a.kind, b.kind), cmp.Compare(a.cell.Y, b.cell.Y), cmp.Compare(a.cell.X, b.cell.X))
	})
	for _, m := range slices.CompactFunc(marks, func(a, b mark) bool { return a.id == b.id && (a.id != "" || a.change == b.change) }) {
		switch m.kind {
		case altered, moved, secret:
			c.Entities = append(c.Entities, EntityChange{ID: m.id, Altered: m.kind == altered, Moved: m.kind == moved})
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
	if c.Stale || c.Reloaded || len(c.Blocks)+len(c.Ground)+len(c.Entities) > maxChanges {
		return Changes{Reloaded: c.Reloaded, Stale: true}
	}
	return c
}
