package vm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
)

var baseFunctions = []entry{
	{"assert", baseAssert},
	{"error", baseError},
	{"getmetatable", baseGetmetatable},
	{"ipairs", func(t *Thread) int { return t.Return(ipairsIterator, t.CheckTable(1), integer(0)) }},
	{"next", baseNext},
	{"pairs", func(t *Thread) int { return t.Return(pairsIterator, t.CheckTable(1), lua.LNil) }},
	{"pcall", basePcall},
	{"print", basePrint},
	{"rawequal", func(t *Thread) int { return t.Return(lua.LBool(t.rawEqual(t.CheckAny(1), t.CheckAny(2)))) }},
	{"rawget", func(t *Thread) int { return t.Return(t.Field(t.CheckTable(1), t.CheckAny(2))) }},
	{"rawset", baseRawset},
	{"select", baseSelect},
	{"setmetatable", baseSetmetatable},
	{"tonumber", baseTonumber},
	{"tostring", func(t *Thread) int { return t.Return(t.describe(t.CheckAny(1))) }},
	{"type", func(t *Thread) int { return t.Return(typeNames[t.CheckAny(1).Type()]) }},
	{"unpack", baseUnpack},
	{"xpcall", baseXpcall},
}

var (
	pairsIterator  = NewFunction("next", baseNext)
	ipairsIterator = NewFunction("ipairs", nextItem)

	typeNames = func() (names [lua.LTChannel + 1]lua.LValue) {
		for i := range names {
			names[i] = lua.LString(lua.LValueType(i).String())
		}
		return names
	}()
)

func baseAssert(t *Thread) int {
	if lua.LVIsFalse(t.CheckAny(1)) {
		t.Raise("%s", t.OptString(2, "assertion failed!"))
	}
	return valuesHelper(t)
}

func baseError(t *Thread) int {
	value := t.Get(1)
	level := t.OptInt(2, 1)
	at := t.position()
	if t.caught != nil && level <= 0 && t.rawEqual(value, t.caught.value) {
		at = t.caught.at // it is being raised again as it was
	}
	if message, ok := t.toString(value); ok && level > 0 {
		blamed := t.positionAt(level)
		if blamed.file != "" {
			at = blamed
		}
		t.chargeString(len(message))
		value = lua.LString(blamed.prefix() + message)
	}
	t.throw(value, at)
	return 0
}

// positionAt returns the line that is running so many calls out from the innermost.
func (t *Thread) positionAt(level int) position {
	passed := 0
	for f := range t.frames() {
		if passed == level {
			return f.position()
		}
		passed++
		t.chargeSteps(callSteps + passed)
	}
	return position{}
}

func baseGetmetatable(t *Thread) int {
	metatable := metatableOf(t.CheckAny(1))
	if metatable == stringMetatable {
		metatable = t.ownStringMetatable()
	}
	if metatable == nil {
		return t.Return(lua.LNil)
	}
	if shown := metatable.RawGetString("__metatable"); shown != lua.LNil {
		return t.Return(shown)
	}
	return t.Return(metatable)
}

func baseSetmetatable(t *Thread) int {
	table := t.CheckTable(1)
	metatable, ok := t.Get(2).(*lua.LTable)
	if !ok && (t.GetTop() < 2 || t.Get(2) != lua.LNil) {
		t.ArgError(2, "nil or table expected")
	}
	if t.metamethod(table, "__metatable") != lua.LNil {
		t.Raise("cannot change a protected metatable")
	}
	t.SetMetatable(table, metatable)
	return t.Return(table)
}

func baseNext(t *Thread) int {
	key, value := t.next(t.CheckTable(1), t.Get(2))
	if key == lua.LNil {
		return t.Return(lua.LNil)
	}
	return t.Return(key, value)
}

func nextItem(t *Thread) int {
	index := t.CheckInt(2) + 1
	value := t.item(t.CheckTable(1), index)
	if value == lua.LNil {
		return 0
	}
	return t.Return(integer(index), value)
}

func basePcall(t *Thread) int {
	t.CheckAny(1)
	t.chargeValues(t.GetTop())
	if thrown := t.try(t.GetTop() - 1); thrown != nil {
		return t.Return(lua.LFalse, thrown)
	}
	t.Insert(lua.LTrue, 1)
	return t.GetTop()
}

// baseXpcall calls the handler after the stack has unwound. Without the debug library,
// a script cannot tell.
func baseXpcall(t *Thread) int {
	handler := t.CheckAny(2)
	t.SetTop(1)
	thrown := t.try(0)
	if thrown == nil {
		t.Insert(lua.LTrue, 1)
		return t.GetTop()
	}
	t.Return(handler, thrown)
	if t.try(1) != nil {
		return t.Return(lua.LFalse, lua.LString("error in error handling"))
	}
	return t.Return(lua.LFalse, t.Get(1))
}

func baseRawset(t *Thread) int {
	table := t.CheckTable(1)
	t.SetField(table, t.CheckAny(2), t.CheckAny(3))
	return t.Return(table)
}

func baseSelect(t *Thread) int {
	top := t.GetTop()
	if text, ok := t.Get(1).(lua.LString); ok && strings.HasPrefix(string(text), "#") {
		return t.Return(integer(top - 1))
	}
	first := t.CheckInt(1)
	if first < 0 {
		first += top
	}
	if first < 1 {
		t.ArgError(1, "index out of range")
	}
	t.chargeValues(top)
	return max(top-first, 0)
}

func baseTonumber(t *Thread) int {
	var number float64
	var ok bool
	if base := t.OptInt(2, 10); base == 10 {
		number, ok = t.toNumber(t.CheckAny(1))
	} else {
		digits := t.CheckString(1)
		if base < 2 || base > 36 {
			t.ArgError(2, "base out of range")
		}
		t.chargeSteps(numberTextSteps + len(digits)/scannedPerStep)
		number, ok = portable.ParseInteger(digits, base)
	}
	if !ok {
		return t.Return(lua.LNil)
	}
	return t.returnNumber(number)
}

func baseUnpack(t *Thread) int {
	table := t.CheckTable(1)
	first := t.OptInt(2, 1)
	last := t.OptInt(3, t.Length(table))
	count := max(last-first+1, 0)
	t.chargeValues(count)
	for i := range count {
		t.Push(t.item(table, first+i))
	}
	return count
}
