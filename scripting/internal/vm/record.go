package vm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/rewrite"
)

// record holds what this package knows about a table beyond its entries. Most tables
// have none.
//
// It hangs from the table's Metatable field, the only one that is exported. If reading
// a missing key is simply nil, the field is the record itself, which gopher-lua
// ignores. Otherwise it is the record's shadow: a copy of the dispatch table, whose
// metamethods are helpers. So gopher-lua never follows a script's metatable, which
// could lead it down a long chain in one step.
type record struct {
	rewrite.Opaque
	shadow lua.LTable // its Metatable field leads back to the record

	metatable *lua.LTable // as scripts see it
	virtual   Virtual
	frozen    bool
	unlisted  func(*Thread, lua.LValue) lua.LValue // see SetUnlisted

	// instances is the dispatch table for tables that have this one, frozen, as their
	// metatable, if they may inherit without a helper.
	instances *lua.LTable

	sparse bool // some whole keys lie beyond the list, among the other keys
	peak   int  // the list's greatest length since the last such key was added

	deletedCost int // the steps that next pays to skip a deleted key; 0 if there is none
}

// dispatch is the metatable that gopher-lua sees for each table with a shadow.
var dispatch = &lua.LTable{Metatable: lua.LNil}

// plainFrozen is the record of all the frozen tables that need no other.
var plainFrozen = &record{frozen: true}

// recordOf returns the table's record, or nil.
func recordOf(table *lua.LTable) *record {
	switch link := table.Metatable.(type) {
	case *record:
		return link
	case *lua.LTable:
		if r, ok := link.Metatable.(*record); ok && &r.shadow == link {
			return r
		}
	}
	return nil
}

// ensureRecord returns the record of a table that is not frozen, adding one if needed.
func ensureRecord(table *lua.LTable) *record {
	r := recordOf(table)
	if r == nil {
		r = &record{}
		r.metatable, _ = table.Metatable.(*lua.LTable) // a host may have set one
		r.attach(table)
	}
	return r
}

// record is ensureRecord for a script, which pays for it.
func (t *Thread) record(table *lua.LTable) *record {
	if recordOf(table) == nil {
		t.Charge(callSteps, recordBytes)
	}
	return ensureRecord(table)
}

// attach links the table to r, in the way that r's fields call for.
func (r *record) attach(table *lua.LTable) {
	if r.metatable == nil && r.virtual == nil && !r.sparse {
		table.Metatable = r
		return
	}
	r.shadow = *dispatch // shares its entries, which are never written again
	if r.metatable != nil && !r.sparse && !r.frozen {
		if class := recordOf(r.metatable); class != nil && class.instances != nil {
			r.shadow = *class.instances
		}
	}
	r.shadow.Metatable = r
	table.Metatable = &r.shadow
}

// metatableOf returns the metatable of any value as scripts see it, or nil.
func metatableOf(value lua.LValue) (metatable *lua.LTable) {
	switch v := value.(type) {
	case *lua.LTable:
		if r := recordOf(v); r != nil {
			return r.metatable
		}
		metatable, _ = v.Metatable.(*lua.LTable)
	case *lua.LUserData:
		metatable, _ = v.Metatable.(*lua.LTable)
	case lua.LString:
		metatable = stringMetatable
	}
	return metatable
}

// metamethod returns the value's handler for an event, or LNil.
func (t *Thread) metamethod(value lua.LValue, event string) lua.LValue {
	metatable := metatableOf(value)
	if metatable == nil {
		return lua.LNil
	}
	handler := metatable.RawGetString(event)
	if handler == lua.LNil {
		t.checkMetatable(metatable) // it may have become virtual since it was set
	}
	return handler
}

// Metatable returns the table's metatable, or nil.
func (t *Thread) Metatable(table *lua.LTable) *lua.LTable { return metatableOf(table) }

// SetMetatable sets the table's metatable, or removes it if metatable is nil.
func (t *Thread) SetMetatable(table, metatable *lua.LTable) {
	if t.Frozen(table) {
		t.raiseFrozen("set the metatable of a table")
	}
	if _, ok := t.VirtualOf(table); ok {
		t.Raise("cannot set the metatable of a table in ctx.data: only plain data is saved")
	}
	if metatable != nil {
		t.checkMetatable(metatable)
	}
	r := t.record(table)
	r.metatable = metatable
	r.attach(table)
}

func (t *Thread) checkMetatable(metatable *lua.LTable) {
	if _, ok := t.VirtualOf(metatable); ok {
		t.Raise("cannot use a table in ctx.data as a metatable")
	}
}
