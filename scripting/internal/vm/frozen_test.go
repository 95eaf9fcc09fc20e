package vm_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

func TestLoadTimeStateIsReadOnly(t *testing.T) {
	const state = `local calls, memo, log, words = 0, { totals = { calls = 0 }, [{}] = true }, { 2, 1 }, ("a b"):gmatch("%a")
		local object, proxy = setmetatable({}, { __index = {} }), setmetatable({}, { __newindex = log })
		local sparse = { [1000] = {} }
		local counter = (function(n) return function() n = n + 1 end end)(0)
		existing = 1 `
	for write, want := range map[string]string{
		"fresh = 1":                          "global 'fresh'.*'local'",
		"existing = nil":                     "global 'existing'.*'local'",
		"function fresh() end":               "global 'fresh'",
		"_G.fresh = 1":                       "field 'fresh' of table '_G'",
		"calls = calls + 1":                  "upvalue 'calls'",
		"local x; x, calls = 1, 2":           "upvalue 'calls'",
		"counter()":                          "upvalue 'n'",
		"memo.totals.calls = 1":              "field 'calls' of table 'totals'",
		"log[3] = 1":                         "index 3 of table 'log'",
		"next(memo, 'totals').x = 1":         "field 'x'",
		"sparse[1000][true] = 1":             "boolean key",
		"rawset(memo, 'x', 1)":               "field 'x'",
		"table.insert(log, 1)":               "insert into",
		"table.remove(log)":                  "remove from",
		"table.sort(log)":                    "sort",
		"setmetatable(memo, {})":             "metatable",
		"getmetatable(object).__index.x = 1": "field 'x'",
		"proxy.x = 1":                        "field 'x'",
		"string.called = true":               "field 'called' of table 'string'",
		"getmetatable('').__index = nil":     "field '__index'",
		"words()":                            "gmatch iterator",
	} {
		_, err := mustLoad(t, state+"\nreturn function() "+write+" end").call(hookBudget())
		failure := scriptError(t, err)
		assert.False(t, failure.Limit, write)
		assert.Regexp(t, want+".*ctx.data", failure.Message, write)
	}
}

func TestAPackChangesOnlyItsOwnLibraries(t *testing.T) {
	first, err := vm.Compile("first.lua", `function string.twice(s) return s .. s end
		table.pack, math.pi = 1, 3
		assert(getmetatable("").__index == string)
		local own = string
		string = nil
		return function(write) if write then own.x = 1 end return ("a"):twice() .. ("b")["tw" .. "ice"]("b") .. math.pi end`)
	require.NoError(t, err)
	second, err := vm.Compile("second.lua", `local f = ...
		return table.concat({ f(), tostring(("").twice), tostring(table.pack), math.floor(math.pi * 100), tostring((pcall(f, true))) }, " ")`)
	require.NoError(t, err)
	r := vm.New()
	require.NoError(t, r.Do(hookBudget(), &host{}, func(th *vm.Thread) {
		function := th.Run(first, r.NewGlobals())
		r.Freeze(function)
		assert.Equal(t, lua.LString("aabb3 nil nil 314 false"), th.Run(second, r.NewGlobals(), function))
	}))
	_, err = load("getmetatable('').__index = {}", &host{})
	assert.ErrorContains(t, err, "read-only")
}

func TestInheritanceFromFrozenClasses(t *testing.T) {
	got, err := mustLoad(t, `local base = { a = "a", [500] = "s" }
		local class = setmetatable({ b = "b" }, { __index = base })
		class.__index, class.__add = class, function() return "+" end
		return function()
			local object, sparse = setmetatable({}, class), setmetatable({}, class)
			sparse[9] = "9"
			return object.a .. object.b .. object[500] .. tostring(object.c) .. (object + 1) .. sparse[9] .. sparse.a
		end`).call(hookBudget())
	require.NoError(t, err)
	assert.Equal(t, lua.LString("absnil+9a"), got)
}

func TestFreezeFollowsLongChains(t *testing.T) {
	p := mustLoad(t, `local head = {} for _ = 1, 1e5 do head = { head } end
		return function() local t = head while t[1] do t = t[1] end t.x = 1 end`)
	_, err := p.call(hookBudget())
	require.ErrorContains(t, err, "read-only")
}

func TestGlobalsAreClosed(t *testing.T) {
	assert.Equal(t, "assert error getmetatable ipairs next pairs pcall print rawequal rawget rawset select setmetatable "+
		"tonumber tostring type unpack xpcall math string table _VERSION _G\nnil",
		output(t, "local names = {} for name in pairs(_G) do names[#names + 1] = name end print(table.concat(names, ' ')) print(string.dump)"))
}

func TestPacksHaveTheirOwnGlobals(t *testing.T) {
	first, err := vm.Compile("first.lua", "name = 'first' return function() return name end")
	require.NoError(t, err)
	second, err := vm.Compile("second.lua", "local seen = name name = 'second' return tostring(seen) .. ' ' .. (...)()")
	require.NoError(t, err)
	r := vm.New()
	require.NoError(t, r.Do(hookBudget(), &host{}, func(th *vm.Thread) {
		assert.Equal(t, lua.LString("nil first"), th.Run(second, r.NewGlobals(), th.Run(first, r.NewGlobals())))
	}))
}

func TestNoAddressOrMapOrderShows(t *testing.T) {
	assert.Equal(t, "table: #1\tfunction: #2\ttable: #1\n1 2 z 10 true a 1.5\n1a 1b 1c 2a 2b\nnan\tnan", output(t, `
		local t, keys = { "x", z = 1, [10] = 1 }, {}
		t[true], t[2] = 1, 1
		t.a = 1
		t[1.5] = 1
		print(tostring(t), print, tostring(t))
		t = { "x", z = 1 } t[10] = 1 t[true] = 1 t.a = 1 t[1.5] = 1 t[2] = 1
		for k in pairs(t) do keys[#keys + 1] = tostring(k) end
		print(table.concat(keys, " "))
		local ties = { "2a", "1a", "1b", "2b", "1c" }
		table.sort(ties, function(a, b) return a:byte() < b:byte() end)
		print(table.concat(ties, " "))
		print(0 / 0, -(0 / 0))`))
}

// Each goroutine also overflows its pooled state between calls, to give it a history.
func TestGoroutinesShareAFrozenRuntime(t *testing.T) {
	p := mustLoad(t, `
		local class, words, factor = {}, { "b", "a", n = 2, [100] = 1 }, 1
		class.__index, factor = class, 3
		function class:total() local n = 0 for _, v in ipairs(self) do n = n + v * factor end return n end
		local function grow(...) return grow(1, ...) end
		return function(overflow)
			if overflow then grow(unpack({}, 1, 2e4)) end
			local t, count = setmetatable({}, class), 0
			for i = 1, 50 do t[i] = i end
			for _ in pairs(words) do pcall(function() count = count + 1 return words.x.y end) end
			return tostring(t) .. t:total() .. count .. table.concat(words):upper():gsub("%a", "%0%0") .. select("#", unpack({}, 1, 3000))
		end`)
	want := hookBudget()
	_, err := p.call(want)
	require.NoError(t, err)

	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for round := range 20 {
				left := hookBudget()
				result, err := p.call(left)
				assert.NoError(t, err)
				assert.Equal(t, lua.LString("table: #138254BBAA3000"), result)
				assert.Equal(t, want, left)
				if round%10 == 0 {
					_, err = p.call(hookBudget(), lua.LTrue)
					assert.ErrorContains(t, err, "stack size")
				}
			}
		})
	}
	group.Wait()
}
