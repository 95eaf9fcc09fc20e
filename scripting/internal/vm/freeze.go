package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Frozen reports whether the table is read-only.
func (t *Thread) Frozen(table *lua.LTable) bool { return isFrozen(table) }

func isFrozen(table *lua.LTable) bool {
	r := recordOf(table)
	return r != nil && r.frozen
}

// Freeze makes read-only, for good, every table and variable that can be reached from
// roots through keys, values, metatables, upvalues and the globals of functions.
func (r *Runtime) Freeze(roots ...lua.LValue) {
	r.walk(roots, func(lua.LValue) bool { return true })
}

// freeze is Freeze for values that belong to no runtime.
func freeze(roots ...lua.LValue) { new(Runtime).Freeze(roots...) }

// walk freezes every table that can be reached from roots. That covers variables too:
// an upvalue never changes, and one that a script assigns is a box, which is a table.
// It asks admit before each function and each table that is not frozen, and gives up at a no.
func (r *Runtime) walk(roots []lua.LValue, admit func(lua.LValue) bool) (whole bool) {
	work := slices.Clone(roots)
	seen := map[lua.LValue]bool{}
	reach := func(value lua.LValue) {
		switch value.(type) {
		case *lua.LTable, *lua.LFunction, *lua.LUserData:
			work = append(work, value)
		}
	}
	for len(work) > 0 {
		value := work[len(work)-1]
		work = work[:len(work)-1]
		switch v := value.(type) {
		case *lua.LTable:
			if v == nil || isFrozen(v) {
				continue
			}
			if !admit(v) {
				return false
			}
			freezeTable(v, reach)
			reach(r.stringsOf(v))
		case *lua.LFunction:
			if v == nil || seen[v] {
				continue
			}
			if !admit(v) {
				return false
			}
			seen[v] = true
			reach(v.Env)
			for _, upvalue := range v.Upvalues {
				reach(upvalue.Value())
			}
		case *lua.LUserData:
			if v != nil {
				reach(v.Metatable)
			}
		}
	}
	return true
}

func freezeTable(table *lua.LTable, reach func(lua.LValue)) {
	table.ForEach(func(key, value lua.LValue) { // in any order, as marking leaves no trace of it
		reach(key)
		reach(value)
	})
	methods, isClass := table.RawGetString("__index").(*lua.LTable)
	if !isClass && (table.Metatable == lua.LNil || table.Metatable == nil) {
		table.Metatable = plainFrozen
		return
	}
	r := ensureRecord(table)
	r.frozen = true
	r.attach(table)
	reach(r.metatable)
	if isClass {
		r.instances = inheriting(methods)
	}
}

// inheriting returns a dispatch table that lets gopher-lua look in methods by itself. That
// is the same as the helper would do, once the metatable that names methods is frozen. It
// is one hop: methods is frozen too, and a frozen table's shadow never takes the shortcut.
func inheriting(methods *lua.LTable) *lua.LTable {
	shortcut := newTable(0, 0)
	dispatch.ForEach(shortcut.RawSet)
	shortcut.RawSetString("__index", methods)
	return shortcut
}

// A Hold is some tables that are frozen for a while.
type Hold struct {
	runtime *Runtime
	tables  []heldTable
}

// A heldTable is a table, and how it was before it was frozen.
type heldTable struct {
	table  *lua.LTable
	link   lua.LValue // its Metatable field
	record *record    // nil if it had none
	saved  record
}

// Hold is Freeze, but [Hold.Lift] can undo it for a time.
func (r *Runtime) Hold(roots ...lua.LValue) *Hold {
	h := &Hold{runtime: r}
	h.freeze(roots, func(lua.LValue) bool { return true })
	return h
}

// Lift lets the tables change while body runs, and then freezes them for good.
func (h *Hold) Lift(body func()) {
	h.thaw()
	body()
	tables := make([]lua.LValue, len(h.tables))
	for i := range h.tables {
		tables[i] = h.tables[i].table
	}
	h.tables = nil
	h.runtime.Freeze(tables...)
}

func (h *Hold) freeze(roots []lua.LValue, admit func(lua.LValue) bool) (whole bool) {
	return h.runtime.walk(roots, func(value lua.LValue) bool {
		if !admit(value) {
			return false
		}
		if table, ok := value.(*lua.LTable); ok {
			held := heldTable{table: table, link: table.Metatable, record: recordOf(table)}
			if held.record != nil {
				held.saved = *held.record
			}
			h.tables = append(h.tables, held)
		}
		return true
	})
}

func (h *Hold) thaw() {
	for i := range h.tables {
		held := &h.tables[i]
		held.table.Metatable = held.link
		if held.record != nil {
			*held.record = held.saved
		}
	}
}
