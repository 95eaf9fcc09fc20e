package scripting

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// The price of one entry that is written to an engine.Table.
const (
	entrySteps = 36
	entryBytes = 64
)

// null is sandbox.null. Any field of it is nil, so that `slot.item` is safe on an empty slot.
// objectMark is the metatable of sandbox.object.
var null, objectMark = func() (*lua.LUserData, *lua.LTable) {
	behaviour := emptyTable()
	mark := emptyTable()
	behaviour.RawSetString("__index", emptyTable())
	behaviour.RawSetString("__tostring", vm.NewFunction("tostring", func(t *vm.Thread) int { return t.Return(lua.LString("null")) }))
	vm.New().Freeze(behaviour, mark)
	return &lua.LUserData{Metatable: behaviour}, mark
}()

func emptyTable() *lua.LTable { return &lua.LTable{Metatable: lua.LNil} }

// markObject is sandbox.object.
func markObject(t *vm.Thread) int {
	if t.Get(1) == lua.LNil {
		t.SetTop(0)
		t.Push(t.NewTable(0, 0))
	}
	table := t.CheckTable(1)
	if d := draftOf(t, table); d != nil {
		d.checkWritable()
		d.table = d.table.AsObject()
		d.noteChange()
	} else {
		t.SetMetatable(table, objectMark)
	}
	return t.Return(table)
}

// toValue copies plain data out of Lua, and charges for its size. For anything else it raises an error
// that calls the value what.
func toValue(t *vm.Thread, what string, value lua.LValue) engine.Value {
	return copier{thread: t, what: what}.copyAndCharge(value)
}

func (c copier) copyAndCharge(value lua.LValue) engine.Value {
	copied := c.copy(value, 1)
	if table, ok := copied.(engine.Table); ok {
		c.thread.Charge(0, table.Bytes())
	}
	return copied
}

// chargeOutput pays for the text in a value from toValue that is to be written as JSON: for the
// escapes, and for the buffers that it passes through.
func chargeOutput(t *vm.Thread, value engine.Value) {
	const copies, escapeBytes = 8, 6
	switch value := value.(type) {
	case engine.String:
		size := len(value)
		t.Charge(int64(size/16), 0)
		for _, b := range []byte(value) {
			if b < ' ' || b > '~' {
				size += escapeBytes - 1
			}
		}
		t.Charge(0, copies*int64(size))
	case engine.Table:
		t.Charge(int64(2*value.Size()), 0)
		for key, item := range value.All() {
			chargeOutput(t, key)
			chargeOutput(t, item)
		}
	}
}

// A copier turns Lua values into the engine's.
type copier struct {
	thread *vm.Thread
	what   string
	stored bool // the copy is to stand in for the original, so a metatable would be lost

	anyNumber bool // values may be infinite or NaN
}

func (c copier) copy(value lua.LValue, depth int) engine.Value {
	switch value := value.(type) {
	case *lua.LNilType:
		return nil
	case lua.LBool:
		return engine.Bool(value)
	case lua.LString:
		return engine.String(detached(c.thread, string(value)))
	case lua.LNumber:
		if !isFinite(value) && !c.anyNumber {
			c.thread.Raise("%s must hold only finite numbers, not %s", c.what, vm.NumberText(float64(value)))
		}
		return engine.Number(value + 0) // -0 + 0 is 0, as it would be after a save
	case *lua.LTable:
		return c.copyTable(value, depth)
	case *lua.LUserData:
		if value == null {
			return engine.Null{}
		}
	}
	c.thread.Raise("%s cannot hold %s, only booleans, numbers, strings and tables of them", c.what, describe(value))
	return nil
}

func (c copier) copyTable(source *lua.LTable, depth int) (table engine.Table) {
	t := c.thread
	c.checkDepth(depth)
	if d := draftOf(t, source); d != nil {
		d.checkOwner()
		table = d.value(depth)
		c.checkDepth(depth - 1 + table.Depth())
		return table
	}
	if metatable := t.Metatable(source); metatable == objectMark {
		table = table.AsObject()
	} else if metatable != nil && c.stored {
		t.Raise("%s cannot hold a table with a metatable: only plain data is saved", c.what)
	}
	t.Each(source, func(key, value lua.LValue) {
		t.Charge(entrySteps, entryBytes)
		table = table.Set(c.key(key), c.copy(value, depth+1))
	})
	return table
}

// checkDepth leaves one level for whatever the table is put in.
func (c copier) checkDepth(depth int) {
	if depth >= engine.MaxValueDepth {
		c.thread.Raise("%s holds itself, or is nested deeper than the limit of %d", c.what, engine.MaxValueDepth)
	}
}

func (c copier) key(key lua.LValue) engine.Value {
	converted := toKey(c.thread, key)
	if converted == nil {
		c.thread.Raise("%s cannot have %s as a key, only strings and finite numbers", c.what, describe(key))
	}
	if name, ok := converted.(engine.String); ok && c.thread.HasSliced() {
		return engine.String(detached(c.thread, string(name)))
	}
	return converted
}

// toKey returns nil for what no engine.Table has as a key.
func toKey(t *vm.Thread, key lua.LValue) engine.Value {
	chargeKey(t, key)
	switch key := key.(type) {
	case lua.LString:
		return engine.String(key)
	case lua.LNumber:
		if isFinite(key) {
			return engine.Number(key + 0)
		}
	}
	return nil
}

// chargeKey pays for comparing and hashing a long key.
func chargeKey(t *vm.Thread, key lua.LValue) {
	if name, ok := key.(lua.LString); ok && len(name) >= 16 {
		t.Charge(int64(len(name)/16), 0)
	}
}

// fromScalar converts any value but a table.
func fromScalar(value engine.Value) lua.LValue {
	switch value := value.(type) {
	case engine.Null:
		return null
	case engine.Bool:
		return lua.LBool(value)
	case engine.Number:
		return vm.Number(float64(value))
	case engine.String:
		return lua.LString(value)
	}
	return lua.LNil
}

// toPlain copies a value into ordinary Lua tables.
func toPlain(t *vm.Thread, value engine.Value) lua.LValue {
	source, isTable := value.(engine.Table)
	if !isTable {
		return fromScalar(value)
	}
	if source.IsSealed() { // only a draft can carry the seal
		return newDraft(t, source, copyManner).handle
	}
	t.Charge(int64(lookupSteps*source.Size()), 0)
	table := t.NewTable(min(source.Len(), source.Size()), max(source.Size()-source.Len(), 0))
	for key, item := range source.All() {
		t.SetField(table, fromScalar(key), toPlain(t, item))
	}
	if source.IsObject() {
		t.SetMetatable(table, objectMark)
	}
	return table
}

// constant returns a read-only copy of a value that outlives any one call. No script pays for it.
func constant(runtime *vm.Runtime, value engine.Value) (copied lua.LValue) {
	unlimited := vm.Budget{Steps: math.MaxInt64, Memory: math.MaxInt64}
	if err := runtime.Do(&unlimited, host{}, func(t *vm.Thread) { copied = toPlain(t, value) }); err != nil {
		panic(err) // no script runs, and no budget can be passed
	}
	runtime.Freeze(copied)
	return copied
}

func isFinite(n lua.LNumber) bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

// describe names a value's type for a message, as in "a string".
func describe(value lua.LValue) string {
	switch value {
	case lua.LNil:
		return "nil"
	case null:
		return "null"
	}
	return "a " + value.Type().String()
}
