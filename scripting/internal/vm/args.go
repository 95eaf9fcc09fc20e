package vm

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
)

// The methods of this file check the arguments of a [Func], numbered from 1, with the
// conversions and the messages of Lua 5.1. They hide gopher-lua's of the same names.

// ArgError raises "bad argument #n to 'name' (problem)".
func (t *Thread) ArgError(n int, problem string) {
	name := lua.LVAsString(t.Get(lua.UpvalueIndex(1)))
	if caller, _ := t.frame(1); caller.callee().Kind == "method" {
		n--
		if n == 0 {
			t.Raise("calling '%s' on bad self (%s)", name, problem)
		}
	}
	t.Raise("bad argument #%d to '%s' (%s)", n, name, problem)
}

// ArgTypeError raises "bad argument #n to 'name' (want expected, got type)".
func (t *Thread) ArgTypeError(n int, want string) {
	got := "no value"
	if n <= t.GetTop() {
		got = t.Get(n).Type().String()
	}
	t.ArgError(n, fmt.Sprintf("%s expected, got %s", want, got))
}

// CheckAny returns an argument, which may be nil but not absent.
func (t *Thread) CheckAny(n int) lua.LValue {
	if n > t.GetTop() {
		t.ArgError(n, "value expected")
	}
	return t.Get(n)
}

// CheckNumber returns an argument that is a number, or a string that spells one.
func (t *Thread) CheckNumber(n int) float64 {
	number, ok := t.toNumber(t.Get(n))
	if !ok {
		t.ArgTypeError(n, "number")
	}
	return number
}

// CheckInt is CheckNumber without the fraction. Beyond 2^53 either way it saturates,
// so that sums of a few results cannot overflow. NaN is 0.
func (t *Thread) CheckInt(n int) int {
	const most = min(1<<53, math.MaxInt/4)
	return int(max(-most, min(portable.Integer(t.CheckNumber(n)), most)))
}

// CheckString returns an argument that is a string, or a number as text.
func (t *Thread) CheckString(n int) string {
	text, ok := t.toString(t.Get(n))
	if !ok {
		t.ArgTypeError(n, "string")
	}
	return text
}

// CheckTable returns an argument that is a table.
func (t *Thread) CheckTable(n int) *lua.LTable { return checkType[*lua.LTable](t, n, "table") }

// CheckFunction returns an argument that is a function.
func (t *Thread) CheckFunction(n int) *lua.LFunction {
	return checkType[*lua.LFunction](t, n, "function")
}

// CheckBool returns an argument that is a boolean.
func (t *Thread) CheckBool(n int) bool { return bool(checkType[lua.LBool](t, n, "boolean")) }

func checkType[V lua.LValue](t *Thread, n int, want string) V {
	value, ok := t.Get(n).(V)
	if !ok {
		t.ArgTypeError(n, want)
	}
	return value
}

// OptNumber is CheckNumber, or fallback if the argument is nil or absent.
func (t *Thread) OptNumber(n int, fallback float64) float64 {
	return optional(t, n, fallback, (*Thread).CheckNumber)
}

// OptInt is CheckInt, or fallback if the argument is nil or absent.
func (t *Thread) OptInt(n, fallback int) int { return optional(t, n, fallback, (*Thread).CheckInt) }

// OptString is CheckString, or fallback if the argument is nil or absent.
func (t *Thread) OptString(n int, fallback string) string {
	return optional(t, n, fallback, (*Thread).CheckString)
}

func optional[V any](t *Thread, n int, fallback V, check func(*Thread, int) V) V {
	if t.Get(n) == lua.LNil {
		return fallback
	}
	return check(t, n)
}
