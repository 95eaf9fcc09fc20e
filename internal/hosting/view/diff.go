package view

import (
	"fmt"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A Difference is one value that two states do not share. Nil is absence.
type Difference struct {
	Kind   string       `json:"kind"` // world, block, ground, chest, player, mob or data
	ID     string       `json:"id"`   // an ID, a cell or a pack
	Path   string       `json:"path"` // within its description, as in "inventory[0].count"; lists count from 0
	Before engine.Value `json:"before"`
	After  engine.Value `json:"after"`
}

// Differences compares two states, with nothing kept secret. It stops after limit, and reports whether there are more.
func Differences(before, after engine.WorldState, limit int) (found []Difference, more bool) {
	c := &comparison{before: before, after: after, limit: limit}
	changes := after.ChangesSince(before)
	c.add("world", "", describeWorld)
	for _, id := range changes.Entities {
		kind := "mob"
		if slices.ContainsFunc([]engine.WorldState{before, after}, func(w engine.WorldState) bool { return isPlayer(w, id) }) {
			kind = "player"
		}
		c.add(kind, id, func(w engine.WorldState) engine.Value { return describeEntity(w, id) })
	}
	for _, id := range changes.Chests {
		c.add("chest", id, func(w engine.WorldState) engine.Value {
			chest, placed := w.Chest(id)
			return only(placed, func() engine.Table { return everything.Chest(chest) })
		})
	}
	for _, name := range changes.Packs {
		c.add("data", name, func(w engine.WorldState) engine.Value { return w.Data(name) })
	}
	for _, cell := range changes.Ground {
		c.add("ground", cell.String(), func(w engine.WorldState) engine.Value {
			return everything.Pile(engine.Pile{Stacks: w.Ground(cell)}).Field("stacks")
		})
	}
	for _, cell := range changes.Blocks {
		c.add("block", cell.String(), func(w engine.WorldState) engine.Value {
			block, filled := w.Block(cell)
			return only(filled, func() engine.String { return engine.String(block.ID()) })
		})
	}
	for _, cell := range changes.Attached {
		c.add("block", cell.String(), func(w engine.WorldState) engine.Value { return everything.Attached(engine.Table{}, w, cell) })
	}
	return c.found, c.more
}

var everything = engine.Reader{All: true}

func only[V engine.Value](exists bool, describe func() V) engine.Value {
	if !exists {
		return nil
	}
	return describe()
}

func isPlayer(w engine.WorldState, id string) bool {
	_, in := w.Player(id)
	_, left := w.AbsentPlayer(id)
	return in || left
}

func describeEntity(w engine.WorldState, id string) engine.Value {
	if player, left := w.AbsentPlayer(id); left {
		return everything.Entity(player.Entity).With("left", engine.Bool(true))
	}
	e, in := w.Entity(id)
	return only(in, func() engine.Table { return everything.Entity(e) })
}

func describeWorld(w engine.WorldState) engine.Value {
	return engine.NewObject(map[string]engine.Value{
		"tick": engine.Number(w.Ticks()), "width": engine.Number(w.Width()), "height": engine.Number(w.Height()),
		"spawn":   engine.NewList(engine.Number(w.Spawn().X), engine.Number(w.Spawn().Y)),
		"pending": engine.Number(w.Waiting()), "settings": w.Settings(),
	})
}

type comparison struct {
	before, after engine.WorldState
	limit         int
	found         []Difference
	more          bool
}

func (c *comparison) add(kind, id string, describe func(engine.WorldState) engine.Value) {
	if !c.more {
		c.compare(Difference{kind, id, "", describe(c.before), describe(c.after)})
	}
}

func (c *comparison) compare(d Difference) {
	if d.Before == d.After || c.more {
		return
	}
	old, wasTable := d.Before.(engine.Table)
	current, isTable := d.After.(engine.Table)
	if !wasTable || !isTable || (isPosition(old) && isPosition(current) && old.String() != current.String()) {
		c.more = len(c.found) == c.limit
		if !c.more {
			c.found = append(c.found, d)
		}
		return
	}
	lists := old.IsList() && current.IsList()
	within := func(key, before, after engine.Value) {
		if before == after {
			return
		}
		path := fmt.Sprintf("%s.%v", d.Path, key)
		if index, numbered := key.(engine.Number); numbered && lists {
			path = fmt.Sprintf("%s[%d]", d.Path, int64(index)-1)
		} else if d.Path == "" {
			path = path[1:]
		}
		c.compare(Difference{d.Kind, d.ID, path, before, after})
	}
	for key, value := range old.All() {
		within(key, value, current.Get(key))
	}
	for key, value := range current.All() {
		if old.Get(key) == nil {
			within(key, nil, value)
		}
	}
}

// isPosition reports whether a table is two numbers, which read better whole.
func isPosition(t engine.Table) bool {
	_, x := t.Get(engine.Number(1)).(engine.Number)
	_, y := t.Get(engine.Number(2)).(engine.Number)
	return x && y && t.Size() == 2
}

func (d Difference) String() string {
	show := func(v engine.Value) string {
		const longest = 200
		if v == nil || v == (engine.Null{}) {
			return "nothing"
		}
		text := []rune(string(engine.AppendJSON(nil, v)))
		if len(text) > longest {
			return string(text[:longest]) + "..."
		}
		return string(text)
	}
	subject := d.Kind
	for _, part := range []string{d.ID, d.Path} {
		if part != "" {
			subject += " " + part
		}
	}
	return fmt.Sprintf("%s: %s -> %s", subject, show(d.Before), show(d.After))
}
