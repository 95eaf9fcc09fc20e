package vm_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// withGo runs body as a hook in which the local "go" is f.
func withGo(t *testing.T, body string, f vm.Func) (lua.LValue, error) {
	t.Helper()
	return mustLoad(t, "return function(go) "+body+" end").call(hookBudget(), vm.NewFunction("go", f))
}

func TestErrorHasItsPlaceAndTraceback(t *testing.T) {
	_, err := load(`local t = setmetatable({}, { __index = function(_, key)
		return key .. nil
	end })
	local function inner() return t.x end
	function t.outer() return inner() end
	t.outer()`, &host{})
	assert.Equal(t, &vm.Error{File: "a.lua", Line: 2, Message: "attempt to concatenate a nil value", Traceback: "a.lua:2: in function <a.lua:1>\n" +
		"a.lua:4: in function 'inner'\na.lua:5: in function 'outer'\na.lua:6: in main chunk"}, err)
	assert.EqualError(t, err, "a.lua:2: attempt to concatenate a nil value")
}

func TestUncaughtErrors(t *testing.T) {
	for source, want := range map[string]string{
		"\nerror('plain', 0)":                                            "a.lua:2: plain",
		"local function f() error('blame', 2) end\nf()":                  "a.lua:2: blame",
		"local _, e = pcall(function() error('again') end)\nerror(e, 0)": "a.lua:1: again",
		"error({})": "a.lua:1: (error object is a table value)",
		"error(setmetatable({}, { __tostring = function() return 'x' end }))": "a.lua:1: x",
		"#!/usr/bin/lua\nos.exit()": "a.lua:2: attempt to index global 'os' (a nil value)",
		"math.randomseed(1)":        "a.lua:1: math.randomseed is not available: the world's seed decides the random numbers",
		"math.random()":             "a.lua:1: no chance here",
		"math.random(2, 1)":         "a.lua:1: bad argument #2 to 'random' (interval is empty)",
	} {
		_, err := load(source, &host{})
		assert.EqualError(t, err, want)
	}
	_, err := load("error(('x'):rep(1e6))", &host{})
	assert.Less(t, len(err.Error()), 5000)
	_, err = load("local function f() f() end f()", &host{})
	assert.Less(t, len(scriptError(t, err).Traceback), 500)
}

func TestRandomScalesTheHostsNumbers(t *testing.T) {
	h := &host{random: []float64{0.25, 0, 0.999, 0.5}}
	_, err := load("print(math.random(), math.random(6), math.random(6), math.random(-2, 2))", h)
	require.NoError(t, err)
	assert.Equal(t, []string{"0.25\t1\t6\t0"}, h.printed)
}

func TestOnlyRaiseCanBeCaught(t *testing.T) {
	const body = "return select(2, xpcall(function() return go() end, function(m) return 'caught ' .. m end))"
	result, err := withGo(t, body, func(th *vm.Thread) int { th.Raise("%d%%", 5); return 0 })
	require.NoError(t, err)
	assert.Equal(t, lua.LString("caught a.lua:1: 5%"), result)

	refused := errors.New("refused")
	_, err = withGo(t, body, func(th *vm.Thread) int { th.Abort(refused); return 0 })
	assert.Same(t, refused, err)

	_, err = withGo(t, body, func(th *vm.Thread) int { th.Limit("too many"); return 0 })
	assert.True(t, scriptError(t, err).Limit)

	_, err = withGo(t, body, func(*vm.Thread) int { panic("bug") })
	assert.EqualError(t, err, "a.lua:1: internal error: bug")
}

func TestArgumentsAreChecked(t *testing.T) {
	check := func(th *vm.Thread) int {
		return th.Return(lua.LString(th.CheckString(1) + vm.NumberText(th.OptNumber(2, 1e15))))
	}
	result, err := withGo(t, "return go(1) .. go('a', '0x10')", check)
	require.NoError(t, err)
	assert.Equal(t, lua.LString("11e+15a16"), result)
	_, err = withGo(t, "go('a', {})", check)
	assert.EqualError(t, err, "a.lua:1: bad argument #2 to 'go' (number expected, got table)")
	_, err = withGo(t, "({ go = go }):go()", check)
	assert.EqualError(t, err, "a.lua:1: calling 'go' on bad self (string expected, got table)")
}

func TestDoIsReentrant(t *testing.T) {
	p := mustLoad(t, "return function(go) if go then return go() .. '!' end while true do end end")
	result, err := p.call(hookBudget(), vm.NewFunction("go", func(th *vm.Thread) int {
		_, err := p.call(&vm.Budget{Steps: 100})
		return th.Return(lua.LString(err.Error()))
	}))
	require.NoError(t, err)
	assert.Equal(t, lua.LString("a.lua:1: script used up its budget of steps!"), result)
}

func TestHostReadsWhatScriptsWrite(t *testing.T) {
	_, err := withGo(t, "go({ 'a', 'b', x = 1, [50] = 2 })", func(th *vm.Thread) int {
		table := th.CheckTable(1)
		var keys []lua.LValue
		th.Each(table, func(key, value lua.LValue) {
			keys = append(keys, key)
			assert.Equal(t, value, th.Field(table, key))
		})
		assert.Equal(t, []lua.LValue{lua.LNumber(1), lua.LNumber(2), lua.LString("x"), lua.LNumber(50)}, keys)
		assert.Equal(t, 2, th.Length(table))
		assert.False(t, th.Frozen(table))
		return 0
	})
	require.NoError(t, err)
}

// backing is a Virtual that keeps its entries in a plain table.
type backing struct{ table *lua.LTable }

func (b backing) Get(key lua.LValue) lua.LValue         { return b.table.RawGet(key) }
func (b backing) Set(key, value lua.LValue)             { b.table.RawSet(key, value) }
func (b backing) Len() int                              { return b.table.Len() }
func (b backing) Next(key lua.LValue) (k, v lua.LValue) { return b.table.Next(key) }

func virtualize(th *vm.Thread) int {
	table, copied := th.CheckTable(1), th.NewTable(0, 0)
	th.Each(table, copied.RawSet)
	th.Virtualize(table, backing{copied})
	return 1
}

func TestVirtualTablesActLikePlainOnes(t *testing.T) {
	for _, use := range []string{
		"return type(t), t[1], t.a, t.z, #t, t[nil], getmetatable(t)",
		"t.z, t[4], t.a = 1, 2, nil local k = 'z' return t[k], t[4], t.a, #t",
		"local s = '' for k, v in pairs(t) do s = s .. k .. v end for i, v in ipairs(t) do s = s .. i .. v end return s, next(t)",
		"rawset(t, 'b', 5) return rawget(t, 'b'), unpack(t)",
		"table.insert(t, 9) table.insert(t, 1, 8) table.remove(t, 2) table.sort(t) return table.concat(t, ','), table.maxn(t), table.remove(t)",
		"return ('abc'):gsub('.', t)",
		"local child = setmetatable({}, { __index = t, __newindex = t }) child.q = 1 return child.a, t.q, rawget(child, 'q')",
		"return select(2, pcall(function() return t + 1 end)), select(2, pcall(t)), pcall(function() t[nil] = 1 end)",
	} {
		body := "local t = { 3, 1, 2, a = 'A' } go(t) local r = { (function() " + use + " end)() } " +
			"for i = 1, 9 do r[i] = tostring(r[i]) end return table.concat(r, ' ')"
		want, err := withGo(t, body, func(*vm.Thread) int { return 0 })
		require.NoError(t, err, use)
		got, err := withGo(t, body, virtualize)
		require.NoError(t, err, use)
		assert.Equal(t, want, got, use)
	}
}

func TestVirtualTablesRefuseMetatables(t *testing.T) {
	for body, want := range map[string]string{
		"setmetatable(go({}), {})":                                    "cannot set the metatable of a table in ctx.data",
		"setmetatable({}, go({}))":                                    "cannot use a table in ctx.data as a metatable",
		"local m = {} local t = setmetatable({}, m) go(m) return t.x": "cannot use a table in ctx.data as a metatable",
		"go(math)": "read-only",
	} {
		_, err := withGo(t, body, virtualize)
		assert.ErrorContains(t, err, want)
	}
}

func TestVirtualTablesEndWithDo(t *testing.T) {
	r := vm.New()
	var table *lua.LTable
	require.NoError(t, r.Do(hookBudget(), nil, func(th *vm.Thread) {
		v := backing{th.NewTable(0, 0)}
		table = th.NewVirtual(v)
		th.SetField(table, lua.LString("x"), lua.LTrue)
		got, _ := th.VirtualOf(table)
		assert.Equal(t, v, got)
		assert.Equal(t, lua.LTrue, v.table.RawGetString("x"))
	}))
	require.NoError(t, r.Do(hookBudget(), nil, func(th *vm.Thread) {
		_, virtual := th.VirtualOf(table)
		assert.False(t, virtual)
		assert.Equal(t, lua.LNil, th.Field(table, lua.LString("x")))
	}))
}
