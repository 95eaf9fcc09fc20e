package scripting

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// The price of one entry that is copied into an engine.Table.
const (
	entrySteps = 30
	entryBytes = 100
)

// toValue copies plain data out of Lua. For anything else it raises an error that calls the value what.
func toValue(t *vm.Thread, what string, value lua.LValue) engine.Value {
	return copyOut(t, what, value, 1)
}

func copyOut(t *vm.Thread, what string, value lua.LValue, depth int) engine.Value {
	switch value := value.(type) {
	case *lua.LNilType:
		return nil
	case lua.LBool:
		return engine.Bool(value)
	case lua.LString:
		t.Charge(0, int64(len(value)))
		return engine.String(value)
	case lua.LNumber:
		if !isFinite(value) {
			t.Raise("%s must be a finite number, not %s", what, vm.NumberText(float64(value)))
		}
		return engine.Number(value)
	case *lua.LTable:
		if depth >= engine.MaxValueDepth {
			t.Raise("%s holds itself, or is nested deeper than the limit of %d", what, engine.MaxValueDepth)
		}
		var table engine.Table
		t.Each(value, func(k, v lua.LValue) {
			t.Charge(entrySteps, entryBytes)
			if number, ok := k.(lua.LNumber); k.Type() != lua.LTString && (!ok || !isFinite(number)) {
				t.Raise("%s has %s as a key; only strings and finite numbers will do", what, describe(k))
			}
			table = table.Set(copyOut(t, what, k, depth), copyOut(t, what, v, depth+1))
		})
		return table
	}
	t.Raise("%s holds %s; only booleans, numbers, strings and tables of them will do", what, describe(value))
	return nil
}

func isFinite(n lua.LNumber) bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

// describe names a value's type for a message, as in "a string".
func describe(value lua.LValue) string {
	if value == lua.LNil {
		return "nil"
	}
	return "a " + value.Type().String()
}
