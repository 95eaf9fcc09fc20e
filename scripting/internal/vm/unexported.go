package vm

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"
)

// This file reads, by reflection, the few sizes that gopher-lua does not export.

var keysField, positionsField = tableField("keys"), tableField("k2i")

func tableField(name string) int {
	field, ok := reflect.TypeFor[lua.LTable]().FieldByName(name)
	if !ok {
		panic("vm: this version of gopher-lua has no LTable." + name)
	}
	return field.Index[0]
}

// keyCount returns how many keys the table has ever had outside its list.
func keyCount(table *lua.LTable) int { return reflect.ValueOf(table).Elem().Field(keysField).Len() }

// keyPosition returns the place of key among those; like gopher-lua, 0 if it has none.
func keyPosition(table *lua.LTable, key lua.LValue) int {
	position := reflect.ValueOf(table).Elem().Field(positionsField).MapIndex(reflect.ValueOf(key))
	if !position.IsValid() {
		return 0
	}
	return int(position.Int())
}

// stackRoom returns how many values the state's stack can hold without growing.
func stackRoom(state *lua.LState) int {
	return reflect.ValueOf(state).Elem().FieldByName("reg").Elem().FieldByName("array").Len()
}
