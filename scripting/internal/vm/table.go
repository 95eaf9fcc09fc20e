package vm

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// This file reads and writes tables without metamethods.
//
// gopher-lua keeps whole keys from 1 up in an array, which it would pad with nils up to
// any index that is stored, and scan for its length. Here the array, called the list,
// only grows by one item at a time and never ends in nil. A whole key beyond its end
// is kept with the other keys, until the list reaches it.

// allocator lends its CreateTable method, which does not use the state.
var allocator *lua.LState

// newTable gives both parts of a table some room, or gopher-lua would reserve 32
// entries at the first store.
func newTable(list, keys int) *lua.LTable { return allocator.CreateTable(max(list, 1), max(keys, 1)) }

// NewTable returns a table with room for a list and for other keys, and charges for
// that many entries.
func (t *Thread) NewTable(list, keys int) *lua.LTable {
	bytes := tableBytes + int64(list)*slotBytes + int64(keys)*keyBytes
	if keys > 0 {
		bytes += firstKeyBytes
	}
	t.Charge(int64(tableSteps+list/valuesPerStep+keys*keySteps), bytes)
	return newTable(list, keys)
}

// listIndex returns key as an index that a list could have, or 0.
func listIndex(key lua.LValue) int {
	if n, ok := key.(lua.LNumber); ok && n >= 1 && n < lua.LNumber(lua.MaxArrayIndex) && n == lua.LNumber(int(n)) {
		return int(n)
	}
	return 0
}

// hashSteps is the price of hashing or comparing value, beyond that of an instruction.
func hashSteps(value lua.LValue) int {
	text, _ := value.(lua.LString)
	return len(text) / copiedPerStep
}

// Field returns table[key], without metamethods.
func (t *Thread) Field(table *lua.LTable, key lua.LValue) lua.LValue {
	t.chargeSteps(1 + hashSteps(key))
	if value := table.RawGet(key); value != lua.LNil {
		return value
	}
	switch r := recordOf(table); {
	case r == nil:
	case r.virtual != nil:
		t.Charge(virtualSteps, 0)
		return r.virtual.Get(key)
	case r.sparse && listIndex(key) > 0:
		return table.RawGetH(key)
	case r.unlisted != nil:
		return r.unlisted(t, key)
	}
	return lua.LNil
}

// item returns table[index], without metamethods.
func (t *Thread) item(table *lua.LTable, index int) lua.LValue {
	if value := table.RawGetInt(index); value != lua.LNil {
		t.Charge(1, 0)
		return value
	}
	return t.Field(table, lua.LNumber(index))
}

// Length returns #table.
func (t *Thread) Length(table *lua.LTable) int {
	if virtual, ok := t.VirtualOf(table); ok {
		t.Charge(virtualSteps, 0)
		return virtual.Len()
	}
	return table.Len()
}

// SetField does table[key] = value, without metamethods. It raises an error if the table
// is frozen, or the key is nil or NaN.
func (t *Thread) SetField(table *lua.LTable, key, value lua.LValue) {
	key = t.checkKey(key)
	r := recordOf(table)
	switch index := listIndex(key); {
	case r != nil && r.frozen:
		t.raiseFrozenKey(key)
	case r != nil && r.virtual != nil:
		t.chargeSteps(virtualSteps + hashSteps(key))
		r.virtual.Set(key, value)
	case index > 0:
		t.setIndex(table, r, index, value)
	default:
		t.setKey(table, key, value)
	}
}

// setItem does table[index] = value, without metamethods.
func (t *Thread) setItem(table *lua.LTable, index int, value lua.LValue) {
	t.Charge(1, 0)
	if isDense(table) && index >= 1 && index < lua.MaxArrayIndex {
		t.setIndex(table, nil, index, value)
	} else {
		t.SetField(table, lua.LNumber(index), value)
	}
}

// isDense reports whether the table may be written, and all its whole keys are in its list.
func isDense(table *lua.LTable) bool {
	r := recordOf(table)
	return r == nil || !r.frozen && !r.sparse && r.virtual == nil
}

// checkKey refuses nil and NaN, and turns -0 into 0.
func (t *Thread) checkKey(key lua.LValue) lua.LValue {
	switch k := key.(type) {
	case *lua.LNilType:
		t.Raise("table index is nil")
	case lua.LNumber:
		if math.IsNaN(float64(k)) {
			t.Raise("table index is NaN")
		}
		if k == 0 {
			return lua.LNumber(0)
		}
	}
	return key
}

func (t *Thread) setIndex(table *lua.LTable, r *record, index int, value lua.LValue) {
	switch length := table.Len(); {
	case index == length && value == lua.LNil:
		shorten(table, r, length)
	case index <= length:
		table.RawSetInt(index, value)
	case index == length+1 && value != lua.LNil:
		t.extend(table, r, index, value)
	case value != lua.LNil:
		t.setSparse(table, index, value)
	case r != nil && r.sparse:
		t.setKey(table, lua.LNumber(index), value)
	}
}

// shorten removes the last item of the list, and the nils before it.
func shorten(table *lua.LTable, r *record, length int) {
	if r != nil {
		r.peak = max(r.peak, length)
	}
	for table.Remove(length); length > 1 && table.RawGetInt(length-1) == lua.LNil; length-- {
		table.Remove(length - 1)
	}
}

// extend appends to the list, and then moves to it the sparse keys that follow.
func (t *Thread) extend(table *lua.LTable, r *record, index int, value lua.LValue) {
	for value != lua.LNil {
		if index+1 >= lua.MaxArrayIndex {
			t.Limit("list length is over the limit of %d items", lua.MaxArrayIndex-2)
		}
		t.Charge(0, slotBytes)
		table.RawSetInt(index, value)
		if r == nil || !r.sparse {
			return
		}
		index++
		key := lua.LValue(lua.LNumber(index))
		value = table.RawGetH(key)
		t.setKey(table, key, lua.LNil)
	}
}

func (t *Thread) setSparse(table *lua.LTable, index int, value lua.LValue) {
	key := lua.LValue(lua.LNumber(index))
	if table.RawGetH(key) == lua.LNil {
		r := t.record(table)
		r.peak = table.Len()
		if !r.sparse && r.peak == 0 { // Next mistakes these keys if there is no array at all
			table.RawSetInt(1, lua.LNil)
			table.Remove(1)
		}
		r.sparse = true
		r.attach(table)
	}
	t.setKey(table, key, value)
}

// setKey stores an entry outside the list.
func (t *Thread) setKey(table *lua.LTable, key, value lua.LValue) {
	hashing := hashSteps(key)
	t.chargeSteps(1 + hashing)
	switch present := table.RawGetH(key) != lua.LNil; {
	case !present && value == lua.LNil:
		return
	case !present && keyCount(table) == 0:
		t.Charge(keySteps, firstKeyBytes+keyBytes)
	case !present:
		t.Charge(keySteps, keyBytes)
	case value == lua.LNil:
		r := t.record(table)
		r.deletedCost = max(r.deletedCost, 2+hashing)
	}
	table.RawSetH(key, value)
}
