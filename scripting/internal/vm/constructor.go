package vm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/rewrite"
)

// itemsPerBatch is how many items Lua 5.1 gathers before it stores them. It decides
// which value wins in {"a", [1] = "b"}.
const itemsPerBatch = 50

func tableHelper(t *Thread) int {
	values := t.arguments(t.room[:0], 2) // no script runs until the table is made
	table, _ := t.construct(t.Get(1).(*rewrite.Shape), values, true)
	return t.Return(table)
}

// construct builds a table, filling the shape's holes from values. It returns the values
// that are left, unless the table is the outermost, whose list takes them.
func (t *Thread) construct(shape *rewrite.Shape, values []lua.LValue, outermost bool) (*lua.LTable, []lua.LValue) {
	t.Charge(int64(tableSteps+len(shape.Fields)), int64(tableBytes+shape.Items*slotBytes))
	table := newTable(shape.Items, len(shape.Fields)-shape.Items)
	items := 0
	var numbered []numberedField
	for _, field := range shape.Fields {
		var key, value lua.LValue
		if field.Keyed {
			key, values = t.fill(field.Key, values)
		}
		value, values = t.fill(field.Value, values)
		switch index := listIndex(key); {
		case !field.Keyed:
			items++
			table.RawSetInt(items, value)
		case index > 0:
			numbered = append(numbered, numberedField{index, value, items - items%itemsPerBatch})
		default:
			t.setKey(table, t.checkKey(key), value)
		}
	}
	if outermost {
		t.Charge(int64(len(values)), int64(len(values))*slotBytes)
		for _, value := range values {
			items++
			table.RawSetInt(items, value)
		}
	}
	t.finishList(table, items, numbered)
	return table, values
}

// numberedField is a field such as [3] = value, which must wait for the list.
type numberedField struct {
	index  int
	value  lua.LValue
	stored int // how many items Lua 5.1 has stored when it meets the field
}

func (t *Thread) finishList(table *lua.LTable, items int, numbered []numberedField) {
	if items > 0 && table.RawGetInt(items) == lua.LNil {
		shorten(table, nil, items)
	}
	for _, field := range numbered {
		if field.index <= field.stored || field.index > items {
			t.setItem(table, field.index, field.value)
		}
	}
}

// fill returns the value for a part of a shape, and the values that are left.
func (t *Thread) fill(part lua.LValue, values []lua.LValue) (lua.LValue, []lua.LValue) {
	switch part := part.(type) {
	case nil:
		return values[0], values[1:]
	case *rewrite.Shape:
		return t.construct(part, values, false)
	default:
		return part, values
	}
}
