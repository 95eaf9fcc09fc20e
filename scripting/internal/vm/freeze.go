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

// freeze marks every table that can be reached from roots. That covers variables too:
// an upvalue never changes, and one that a script assigns is a box, which is a table.
func freeze(roots ...lua.LValue) {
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
			if v != nil && !isFrozen(v) {
				freezeTable(v, reach)
			}
		case *lua.LFunction:
			if v != nil && !seen[v] {
				seen[v] = true
				reach(v.Env)
				for _, upvalue := range v.Upvalues {
					reach(upvalue.Value())
				}
			}
		case *lua.LUserData:
			if v != nil {
				reach(v.Metatable)
			}
		}
	}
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
