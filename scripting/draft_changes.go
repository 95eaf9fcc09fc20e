package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A hook may hand its data back many times, once for each call that could read it. So drafts remember the
// ways to what has changed, and handing back costs that, not all that has been read.

// A holding is a draft's place in another. It lapses once that key is given another value.
type holding struct {
	parent *draft
	key    lua.LValue
}

// heldBy records a new place. Nearly every draft has just the one in which it was found.
func (d *draft) heldBy(h holding) {
	if d.holding.parent == nil {
		d.holding = h
	} else {
		d.alsoHeld = append(d.alsoHeld, h)
	}
	if d.changed {
		h.noteChange(d)
	}
}

func (h holding) noteChange(of *draft) {
	if h.parent != nil && h.parent.child(h.key) == of {
		h.parent.changedKeys = append(h.parent.changedKeys, h.key)
		h.parent.noteChange()
	}
}

func (d *draft) noteChange() {
	if d.changed {
		return
	}
	d.changed = true
	if d.loan != nil {
		d.loan.noteChange()
	}
	d.holding.noteChange(d)
	for _, h := range d.alsoHeld {
		h.noteChange(d)
	}
}

// settled is value at the cost of what has changed since it was last called.
func (d *draft) settled(depth int) engine.Table {
	d.load()
	if !d.changed {
		return d.table
	}
	if depth >= engine.MaxValueDepth {
		d.thread.Limit("%s is nested deeper than the limit of %d", d.manner.name, engine.MaxValueDepth)
	}
	for _, key := range d.changedKeys {
		if inner := d.child(key); inner != nil {
			d.thread.Charge(entrySteps, 0)
			d.table = d.table.Set(toKey(d.thread, key), inner.settled(depth+1))
		}
	}
	d.changedKeys = d.changedKeys[:0]
	d.changed = false
	d.checkSize()
	return d.table
}

// refresh makes a settled draft, and those within it that the script holds, show what another hook has written.
func (d *draft) refresh(table engine.Table) {
	d.load()
	if d.table == table {
		return
	}
	d.thread.Charge(int64(lookupSteps*len(d.children)), 0)
	d.table = table
	for i, c := range d.children {
		inner, isTable := table.Get(toKey(d.thread, c.key)).(engine.Table)
		switch {
		case c.draft == nil:
		case isTable && len(c.draft.alsoHeld) == 0:
			c.draft.refresh(inner)
		case !isTable || c.draft.table != inner:
			d.children[i].draft = nil
		}
	}
}

// checkOwner raises an error if the draft is the data of something that has gone.
func (d *draft) checkOwner() {
	if d.loan != nil && d.loan.gone {
		d.thread.Raise("this table from ctx.data_of is used after its owner has moved away or gone; ask for it again where the owner is now")
	}
}

// checkKept is checkOwner for a write, which would be lost at any depth.
func (d *draft) checkKept() {
	for depth := 0; depth < engine.MaxValueDepth; depth++ {
		d.checkOwner()
		h := d.holding
		if d.changed || h.parent == nil || len(d.alsoHeld) > 0 || h.parent.child(h.key) != d {
			return
		}
		d = h.parent
	}
}
