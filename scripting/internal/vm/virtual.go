package vm

import (
	lua "github.com/yuin/gopher-lua"
)

// Virtual holds the entries of a table in the host's own form. Its methods may raise
// errors on, and charge, the thread whose Virtualize was called; so do not hand a
// virtual table to another call of Do.
type Virtual interface {
	// Get returns the value of key, or LNil. The key may be any value.
	Get(key lua.LValue) lua.LValue
	// Set stores value, or deletes key if value is LNil. The key is neither nil nor NaN.
	Set(key, value lua.LValue)
	// Len returns what # gives.
	Len() int
	// Next returns the entry after key, or the first if key is LNil; k is LNil at the
	// end. The key may have been deleted since Next returned it.
	Next(key lua.LValue) (k, v lua.LValue)
}

// virtualSteps is the price of one access to a virtual table.
const virtualSteps = 2

// virtualBinding is a table that is virtual until Do returns.
type virtualBinding struct {
	table  *lua.LTable
	record *record
}

// Virtualize empties a table in place, drops its metatable, and lets v stand for its
// entries until Do returns. After that the table is plain and empty. It raises an error
// if the table is frozen.
func (t *Thread) Virtualize(table *lua.LTable, v Virtual) {
	if t.Frozen(table) {
		t.raiseFrozen("change a table")
	}
	t.Charge(callSteps, recordBytes)
	n := len(t.virtuals)
	var r *record
	if n < cap(t.virtuals) {
		r = t.virtuals[:n+1][n].record // left by an earlier Do
	}
	if r == nil {
		r = &record{}
	}
	r.virtual = v
	*table = lua.LTable{}
	r.attach(table)
	t.virtuals = append(t.virtuals, virtualBinding{table, r})
}

// NewVirtual returns a new table for which v stands. It is the cheapest way to make one.
func (t *Thread) NewVirtual(v Virtual) *lua.LTable {
	t.Charge(1, boxBytes)
	table := &lua.LTable{}
	t.Virtualize(table, v)
	return table
}

// A spare is a virtual table that a thread keeps from one Do to the next.
type spare struct {
	table  lua.LTable // never has an entry of its own
	record record
}

// maxSpares bounds what a thread keeps.
const maxSpares = 64

// Borrow is NewVirtual, at the same price, for a Do from which no value can escape: all that the scripts could
// store it in is frozen, and the host keeps none. The table stands for something else in a later Do.
func (t *Thread) Borrow(v Virtual) *lua.LTable {
	if t.borrowed == maxSpares {
		return t.NewVirtual(v)
	}
	t.Charge(1, boxBytes)
	t.Charge(callSteps, recordBytes)
	if t.borrowed == len(t.spares) {
		s := &spare{record: record{virtual: v}}
		s.record.attach(&s.table)
		t.spares = append(t.spares, s)
	}
	s := t.spares[t.borrowed]
	t.borrowed++
	s.record.virtual = v
	return &s.table
}

// VirtualOf returns what stands for the table's entries, if the table is virtual.
func (t *Thread) VirtualOf(table *lua.LTable) (Virtual, bool) {
	if r := recordOf(table); r != nil && r.virtual != nil {
		return r.virtual, true
	}
	return nil, false
}

func (t *Thread) releaseVirtuals() {
	for _, s := range t.spares[:t.borrowed] {
		s.record.virtual = nil
	}
	t.borrowed = 0
	const keep = 64 // records, for the next Do
	for i, binding := range t.virtuals {
		binding.table.Metatable = lua.LNil
		if binding.record.frozen {
			freeze(binding.table)
		}
		*binding.record = record{}
		t.virtuals[i].table = nil
	}
	t.virtuals = t.virtuals[:0]
	if cap(t.virtuals) > keep {
		t.virtuals = nil
	}
}
