package vm

import (
	lua "github.com/yuin/gopher-lua"
)

var tableLibrary = frozenTable(newLibrary([]entry{
	{"concat", tableConcat},
	{"foreach", tableForeach},
	{"foreachi", tableForeachi},
	{"getn", func(t *Thread) int { return t.Return(integer(t.Length(t.CheckTable(1)))) }},
	{"insert", tableInsert},
	{"maxn", tableMaxn},
	{"remove", tableRemove},
	{"sort", tableSort},
}))

func tableConcat(t *Thread) int {
	separator := t.OptString(2, "")
	table := t.CheckTable(1)
	first := t.OptInt(3, 1)
	last := t.OptInt(4, t.Length(table))
	out := t.newText()
	for i := first; i <= last; i++ {
		item := t.item(table, i)
		if !isText(item) {
			t.Raise("invalid value (%s) at index %d in table for 'concat'", item.Type(), i)
		}
		out.addValue(item)
		if i < last {
			out.add(separator)
		}
	}
	return t.Return(out.value())
}

func tableForeach(t *Thread) int {
	table := t.CheckTable(1)
	visit := t.CheckFunction(2)
	for key, value := t.next(table, lua.LNil); key != lua.LNil; key, value = t.next(table, key) {
		if result := t.Invoke(visit, key, value); result != lua.LNil {
			return t.Return(result)
		}
	}
	return 0
}

func tableForeachi(t *Thread) int {
	table := t.CheckTable(1)
	visit := t.CheckFunction(2)
	for i := range t.Length(table) {
		if result := t.Invoke(visit, integer(i+1), t.item(table, i+1)); result != lua.LNil {
			return t.Return(result)
		}
	}
	return 0
}

// checkWritable returns the first argument, a table that the function will change.
func (t *Thread) checkWritable(change string) *lua.LTable {
	table := t.CheckTable(1)
	if t.Frozen(table) {
		t.raiseFrozen(change + " a table")
	}
	return table
}

// movedPerStep is how many items of a plain list one step shifts.
const movedPerStep = 16

func tableInsert(t *Thread) int {
	table := t.checkWritable("insert into")
	end := t.Length(table) + 1
	position := end
	value := t.Get(t.GetTop())
	switch t.GetTop() {
	case 2:
	case 3:
		position = t.CheckInt(2)
	default:
		t.Raise("wrong number of arguments to 'insert'")
	}
	if isDense(table) && position >= 1 && position < end {
		t.Charge(int64((end-position)/movedPerStep), slotBytes)
		table.Insert(position, value)
		return 0
	}
	for i := end; i > position; i-- {
		t.setItem(table, i, t.item(table, i-1))
	}
	t.setItem(table, position, value)
	return 0
}

func tableRemove(t *Thread) int {
	table := t.checkWritable("remove from")
	last := t.Length(table)
	position := t.OptInt(2, last)
	if position < 1 || position > last {
		return 0
	}
	if isDense(table) && position < last {
		t.chargeSteps((last - position) / movedPerStep)
		return t.Return(table.Remove(position))
	}
	removed := t.item(table, position)
	for i := position; i < last; i++ {
		t.setItem(table, i, t.item(table, i+1))
	}
	t.setItem(table, last, lua.LNil)
	return t.Return(removed)
}

func tableMaxn(t *Thread) int {
	most := lua.LNumber(0)
	t.Each(t.CheckTable(1), func(key, _ lua.LValue) {
		if number, ok := key.(lua.LNumber); ok {
			most = max(most, number)
		}
	})
	return t.Return(most)
}

func tableSort(t *Thread) int {
	table := t.checkWritable("sort")
	less := func(a, b lua.LValue) bool { return t.less(a, b, false) }
	if t.Get(2) != lua.LNil {
		order := t.CheckFunction(2)
		less = func(a, b lua.LValue) bool { return lua.LVAsBool(t.Invoke(order, a, b)) }
	}
	length := t.Length(table)
	t.Charge(tableSteps, int64(length)*24) // the copy, and half as much to merge in
	items := make([]lua.LValue, length)
	for i := range items {
		items[i] = t.item(table, i+1)
	}
	t.mergeSort(items, make([]lua.LValue, length/2), less)
	for i, item := range items {
		t.setItem(table, i+1, item)
	}
	return 0
}

// mergeSort is a stable sort. It is not Go's, whose comparisons, which scripts can see
// and pay for, may change from one release to the next.
func (t *Thread) mergeSort(items, spare []lua.LValue, less func(a, b lua.LValue) bool) {
	if len(items) < 2 {
		return
	}
	half := len(items) / 2
	t.mergeSort(items[:half], spare, less)
	t.mergeSort(items[half:], spare, less)
	t.chargeSteps(len(items))
	left := spare[:copy(spare, items[:half])]
	right := items[half:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && less(right[0], left[0]) {
			items[i], right = right[0], right[1:]
		} else {
			items[i], left = left[0], left[1:]
		}
	}
}
