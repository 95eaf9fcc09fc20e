package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// Most hooks read one or two fields of an entity. So its draft makes only those, and costs what the whole would.

type lazyKind uint8

const (
	notLazy lazyKind = iota
	lazyEntity
	lazyPosition // of the entity
)

type lazySource struct {
	kind   lazyKind
	entity *engine.LazyEntity
}

// describeEntity is describe for an entity.
func (c *context) describeEntity(e *engine.Entity) lua.LValue {
	if c.console != nil {
		return c.describe(c.console.censored(c.reader().Entity(*e)))
	}
	described := c.spares.entity()
	bytes, byField := described.Open(c.reader(), e)
	c.chargeDescription(bytes)
	d := newDraft(c.thread, engine.Table{}, copyManner)
	d.lazy = lazySource{lazyEntity, described}
	if !byField {
		d.load()
	}
	return d.handle
}

func (d *draft) getLazily(key lua.LValue) lua.LValue {
	name, _ := key.(lua.LString)
	number, _ := key.(lua.LNumber)
	switch {
	case d.lazy.kind == lazyPosition && number == 1:
		return vm.Number(d.lazy.entity.Position().X)
	case d.lazy.kind == lazyPosition && number == 2:
		return vm.Number(d.lazy.entity.Position().Y)
	case d.lazy.kind == lazyPosition:
		return lua.LNil
	case name == "id":
		return lua.LString(d.lazy.entity.ID())
	case name == "at":
		at := newDraft(d.thread, engine.Table{}, d.manner)
		at.lazy = lazySource{lazyPosition, d.lazy.entity}
		d.setChild(key, at)
		return at.handle
	}
	return d.present(key, d.lazy.entity.Field(string(name)))
}

// load gives a lazy draft its table.
func (d *draft) load() {
	if d.lazy.kind != notLazy {
		d.loadNow()
	}
}

func (d *draft) loadNow() {
	source := d.lazy
	d.lazy = lazySource{}
	if source.kind == lazyPosition {
		d.table = source.entity.Field("at").(engine.Table)
		d.original = d.table
		return
	}
	d.table = source.entity.Table()
	for _, c := range d.children { // they must be the very tables that it holds, or handing it back would cost more
		c.draft.load()
		d.table = d.table.With(string(c.key.(lua.LString)), c.draft.original)
	}
}
