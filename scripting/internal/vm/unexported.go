package vm

import (
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// This file reads, by reflection, the few things that gopher-lua does not export.

var keysField, positionsField = tableField("keys"), tableField("k2i")

func tableField(name string) int { return fieldOf(reflect.TypeFor[lua.LTable](), name).Index[0] }

func fieldOf(owner reflect.Type, name string) reflect.StructField {
	field, ok := owner.FieldByName(name)
	if !ok {
		panic("vm: this version of gopher-lua has no " + owner.Name() + "." + name)
	}
	return field
}

var (
	frameField     = fieldOf(reflect.TypeFor[lua.LState](), "currentFrame")
	functionOffset = fieldOf(frameField.Type.Elem(), "Fn").Offset
	pcOffset       = fieldOf(frameField.Type.Elem(), "Pc").Offset
)

// runningInstruction returns the instruction that is about to run, when the state asks its context. It goes
// by offsets, since reflection would take longer than the instruction.
func runningInstruction(state *lua.LState) (proto *lua.FunctionProto, pc int) {
	frame := *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(state), frameField.Offset))
	function := *(**lua.LFunction)(unsafe.Add(frame, functionOffset))
	return function.Proto, *(*int)(unsafe.Add(frame, pcOffset)) - 1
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
