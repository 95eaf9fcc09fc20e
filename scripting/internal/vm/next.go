package vm

import (
	lua "github.com/yuin/gopher-lua"
)

// Each calls visit for every entry of the table, in the order of pairs: the list, and
// then the other keys in the order in which they were first added.
func (t *Thread) Each(table *lua.LTable, visit func(key, value lua.LValue)) {
	for key, value := t.next(table, lua.LNil); key != lua.LNil; key, value = t.next(table, key) {
		visit(key, value)
	}
}

// next returns the entry after key, and charges for the holes that it skips.
func (t *Thread) next(table *lua.LTable, key lua.LValue) (k, v lua.LValue) {
	t.chargeSteps(1 + hashSteps(key))
	r := recordOf(table)
	if r != nil && r.virtual != nil {
		t.Charge(virtualSteps, 0)
		k, v = r.virtual.Next(key)
		if k == lua.LNil {
			v = lua.LNil
		}
		return k, v
	}
	length := table.Len()
	index := listIndex(key)
	if key != lua.LNil && (index == 0 || r != nil && r.sparse && index > max(length, r.peak)) {
		return t.nextKey(table, r, key, false)
	}
	if index < length {
		k, v = table.Next(key)
		t.chargeSteps((listIndex(k) - index) / valuesPerStep)
		return k, v
	}
	// The list is done, and may have shrunk past key: go on from its present end.
	if length == 0 {
		key = lua.LNil
	} else if index > length {
		key = lua.LNumber(length)
	}
	return t.nextKey(table, r, key, true)
}

// nextKey returns an entry outside the list. gopher-lua keeps deleted keys in the
// table's order for ever, and looks up each one that it passes.
func (t *Thread) nextKey(table *lua.LTable, r *record, key lua.LValue, first bool) (k, v lua.LValue) {
	k, v = table.Next(key)
	t.chargeSteps(2*keySteps + hashSteps(k)) // three lookups, which may all miss the cache
	if r != nil && r.deletedCost > 0 {
		from, to := -1, keyCount(table)
		if !first {
			from = keyPosition(table, key)
		}
		if k != lua.LNil {
			to = keyPosition(table, k)
		}
		t.Charge(keySteps+int64(max(to-from-1, 0))*int64(r.deletedCost), 0)
	}
	return k, v
}
