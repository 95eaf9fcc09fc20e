package vm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// runawayPrelude makes, at load time, what the runaways would otherwise have to pay for.
const runawayPrelude = `
local long, twin, digits = ("x"):rep(2^20), ("x"):rep(2^20), ("1"):rep(2^16)
local function spin() while true do end end
local function none() end
local function list(n) local t = {} for i = 1, n do t[i] = -i end return t end
local keyed, chain = { [long] = 1, a = 1, b = 1, c = 1, d = 1, e = 1, f = 1, g = 1, h = 1, i = 1 }, {}
for _ = 1, 95 do chain = setmetatable({}, { __index = chain, __newindex = chain }) end
local class = { __index = keyed }
local function below(n, f) if n == 0 then return f() end return below(n - 1, f) end
`

func forever(body string) string { return "while true do " + body + " end" }

// runaways are hostile hooks, with the limit that each must meet.
var runaways = []struct{ name, limit, body string }{
	{"endless loop", "steps", "spin()"},
	{"endless arithmetic", "steps", "local x = 0.5 " + forever("x = x + 1")},
	{"recursion through a metamethod", "call depth", "local t = setmetatable({}, { __index = function(t, k) return t[k] end }) pcall(function() return t.x end)"},
	{"recursion by tail calls", "call depth", "local function again() return again() end again()"},
	{"recursion through pcall", "call depth", "local function again() pcall(again) end again()"},
	{"recursion through gsub", "call depth", "local function again() ('x'):gsub('x', again) end again()"},
	{"recursion through tostring", "call depth", "error(setmetatable({}, { __tostring = function(e) error(e) end }))"},
	{"pcall around a limit", "steps", "return pcall(spin)"},
	{"xpcall around a limit", "steps", "return xpcall(spin, none)"},
	{"limit in a handler", "steps", "return xpcall(error, spin)"},
	{"concat doubling", "budget|string length", "local s = 'x' for _ = 1, 40 do s = s .. s end"},
	{"concat past the longest string", "string length", "local _ = long" + strings.Repeat(" .. long", 16)},
	{"concat of numbers", "budget", "local x = 1 / 3 " + forever("local _ = x .. x .. x .. x")},
	{"gsub growth", "budget|string length", "local s, wide = 'x', ('x'):rep(100) for _ = 1, 6 do s = s:gsub('x', wide) end"},
	{"gsub of empty matches", "steps", forever("long:gsub('', '')")},
	{"gsub with a long template", "steps", "local r = ('%0'):rep(1e5) " + forever("long:gsub('', r)")},
	{"rep", "string length", "pcall(string.rep, 'x', 1e10)"},
	{"rep hoard", "memory", "local t = {} " + forever("t[#t + 1] = long:rep(4)")},
	{"table.concat growth", "memory|string length", "local s = 'x' for _ = 1, 6 do local t = {} for i = 1, 100 do t[i] = s end s = table.concat(t) end"},
	{"backtracking", "steps", "string.find(('a'):rep(100), ('a*'):rep(12) .. 'b')"},
	{"lazy scan", "steps", "long:find('.-b')"},
	{"long set", "steps", "long:find('[' .. ('a'):rep(1e5) .. ']')"},
	{"balanced scan", "steps", "long:find('%bxy')"},
	{"deep pattern", "pattern depth", "long:find(('x?'):rep(1e5))"},
	{"plain find", "steps", "local wanted = ('x'):rep(1e5) .. 'y' " + forever("long:find(wanted, 1, true)")},
	{"upper", "budget", forever("long:upper()")},
	{"format of a huge number", "steps", forever("string.format('%.99f', 1e308)")},
	{"format of a tiny number", "steps", forever("string.format('%.99g', 5e-324)")},
	{"format of plain numbers", "budget", forever("string.format('%5.2f %g %d', 1.1, 1 / 3, 7)")},
	{"quoting", "budget", forever("string.format('%q', long)")},
	{"printing", "budget", forever("print(1, 2)")},
	{"long <", "steps", forever("local _ = long < twin")},
	{"long <=", "steps", forever("local _ = long <= twin")},
	{"long ==", "steps", forever("local _ = long == twin")},
	{"long literal ==", "steps", "local s = ('y'):rep(1e5) " + forever("local _ = s == '"+strings.Repeat("y", 1e5)+"'")},
	{"long key", "steps", forever("local _ = keyed[twin]")},
	{"long global", "steps", forever("local _ = " + strings.Repeat("y", 1e5))},
	{"long key stored", "steps", "local t = {} " + forever("t[long] = 1")},
	{"long key deleted", "steps", "local t = list(0) for i = 1, 20 do t[-i] = 1 end for i = 1, 20 do t[-i] = nil end t[long] = 1 t.a = 1 for i = 1, 20 do t['k' .. i] = 1 end t[long] = nil " + forever("next(t)")},
	{"long coercion", "steps", forever("local _ = digits + 1")},
	{"hard coercion", "steps", forever("local _ = -'2.47e-324'")},
	{"modulo", "steps", "local a, b = 1e308, 3e-308 " + forever("local _ = a % b")},
	{"fmod", "steps", forever("math.fmod(1e308, 3e-308)")},
	{"power", "steps", "local x = 1.1 " + forever("local _ = x ^ x")},
	{"trigonometry", "steps", forever("math.tan(1) math.asin(0.3)")},
	{"huge angle", "steps", forever("math.sin(1e300)")},
	{"table hoard", "memory", "local head " + forever("local node = {} node.next = head head = node")},
	{"empty table hoard", "memory", "local head " + forever("head = { head, {}, {}, {} }")},
	{"mixed key hoard", "memory", "local head " + forever("head = { [true] = head, x = 1 }")},
	{"key hoard", "memory", "local t = {} for i = 1, 1e9 do t[i + 0.5] = i end"},
	{"list hoard", "budget", "local t = {} for i = 1, 1e9 do t[i] = i end"},
	{"metatable hoard", "memory", "local head = {} " + forever("head = setmetatable({}, head)")},
	{"closure hoard", "budget", "local head " + forever("local last = head head = function() return last end")},
	{"identity hoard", "memory", forever("tostring({})")},
	{"sparse constructor", "budget", "local kept " + forever("kept = { [60000] = kept, [6e7] = true }")},
	{"sparse index", "budget", "local kept = {} " + forever("local t = {} t[60000], t[6e7] = true, true kept[#kept + 1] = t")},
	{"length after deletions", "steps", "local t = list(1e5) for i = 1, 1e5 do t[i] = nil end " + forever("local _ = #t")},
	{"next after deleted items", "steps", "local t = list(1e5) for i = 1, 1e5 - 1 do t[i] = nil end " + forever("next(t)")},
	{"next after deleted keys", "steps", "local t = {} for i = 0, 5e4 do t[-i] = 1 end for i = 0, 5e4 - 1 do t[-i] = nil end " + forever("next(t)")},
	{"pairs", "steps", "local t = {} for i = 1, 5e4 do t['k' .. i] = 1 end " + forever("for _ in pairs(t) do end")},
	{"insert at the front", "steps", "local t = {} " + forever("table.insert(t, 1, 0)")},
	{"insert far before the front", "steps", "table.insert({}, -1e15, 0)"},
	{"sort", "budget", "local t = list(1e5) " + forever("table.sort(t, rawequal) table.sort(t)")},
	{"inherited field", "steps", "local o, x = setmetatable({}, class) " + forever(strings.Repeat("x = o.x ", 20))},
	{"index chain", "steps", forever("local _ = chain.x")},
	{"unpack range", "stack size", "select('#', unpack({}, 1, 1e9))"},
	{"growing varargs", "stack size|call depth", "local function grow(...) return grow(1, ...) end pcall(grow, unpack({}, 1, 1e4))"},
	{"copied varargs", "steps", "(function(...) " + forever("none(...)") + " end)(unpack({}, 1, 5e4))"},
	{"returned values", "steps", forever("below(500, function() return unpack({}, 1, 5e4) end)")},
	{"wide frames", "steps", "local function wide() if long then return end local a" + numbered(190, ", a%d") + " end " + forever("wide() wide() wide()")},
	{"many locals", "steps", forever("local a" + numbered(190, ", a%d"))},
	{"many results", "steps", "(function(...) " + forever("local a"+numbered(190, ", a%d")+" = none()") + " end)()"},
	{"caught errors", "budget", forever("pcall(error, 'x')")},
	{"caught deep errors", "budget", "below(1900, function() " + forever("pcall(function() return none.x end)") + " end)"},
	{"far blame", "budget", "below(1900, function() " + forever("pcall(error, 'x', 1800)") + " end)"},
}

func loadRunaway(t testing.TB, body string) pack {
	return mustLoad(t, runawayPrelude+"return function() "+body+" end")
}

func TestRunawaysMeetALimit(t *testing.T) {
	skipUnderRace(t)
	for _, runaway := range runaways {
		t.Run(runaway.name, func(t *testing.T) {
			budget := &vm.Budget{Steps: 500_000, Memory: 40 << 20}
			if runaway.limit == "memory" {
				budget.Memory = 4 << 20
			}
			_, err := loadRunaway(t, runaway.body).call(budget)
			failure := scriptError(t, err)
			assert.True(t, failure.Limit)
			assert.Regexp(t, runaway.limit, failure.Message)
			assert.Equal(t, "a.lua", failure.File)
			assert.GreaterOrEqual(t, min(budget.Steps, budget.Memory), int64(0))
		})
	}
}

// BenchmarkRunaways shows how long each hostile hook takes to spend a whole budget.
func BenchmarkRunaways(b *testing.B) {
	for _, runaway := range runaways {
		b.Run(runaway.name, func(b *testing.B) {
			p := loadRunaway(b, runaway.body)
			for b.Loop() {
				_, err := p.call(hookBudget())
				require.Error(b, err)
			}
		})
	}
}

// Each pair does the same operation on something small and something large.
func TestWorkIsChargedByItsSize(t *testing.T) {
	skipUnderRace(t)
	const setup = "local s, copy, t, holes = ('1'):rep(n), ('1'):rep(n), list(n), list(n) for i = 1, n - 1 do holes[i] = nil end " +
		"local gone = {} for i = 0, n do gone[-i] = 1 end for i = 0, n - 1 do gone[-i] = nil end "
	for _, operation := range []string{"s < copy", "s >= copy", "s == copy", "rawequal(s, copy)", "keyed[s]", "rawget(keyed, s)", "{ [s] = 1 }",
		"s + 1", "-s", "tonumber(s)", "s .. 'x'", "s:find('2', 1, true)", "s:reverse()", "next(holes)", "next(gone)", "unpack(t)", "table.maxn(t)"} {
		steps := func(n string) int64 {
			budget := hookBudget()
			_, err := mustLoad(t, runawayPrelude+"local n = "+n+" "+setup+"return function() return "+operation+" end").call(budget)
			require.NoError(t, err, operation)
			return hookBudget().Steps - budget.Steps
		}
		assert.Greater(t, steps("6400")-steps("1"), int64(99), operation)
	}
}

func TestLargeValuesFitAHook(t *testing.T) {
	skipUnderRace(t)
	for body, want := range map[string]lua.LNumber{
		"local t = {} for i = 1, 1e6 do t[i] = i end return #t":                              1e6,
		"return #(('x'):rep(2^23) .. ('y'):rep(2^23))":                                       vm.MaxStringBytes,
		"local t = {} for i = 1, 1e4 do t[i * 1000] = i end return t[5e6]":                   5000,
		"local t = list(65535) table.sort(t) return t[1] + select('#', unpack(t)) + 1":       1,
		"local t = list(65535) while #t > 0 do table.remove(t) end return #t":                0,
		"local t = {} for i = 65535, 1, -1 do t[i] = i end return #t":                        65535,
		"local n = 0 for _ in (('word '):rep(2^14)):gmatch('%a+') do n = n + 1 end return n": 1 << 14,
	} {
		got, err := loadRunaway(t, body).call(hookBudget())
		require.NoError(t, err, body)
		assert.Equal(t, want, got, body)
	}
}

// Prices decide verdicts, so a change to them, to the rewrite or to gopher-lua can change
// how a recorded world replays. It must not pass unnoticed.
func TestPricesArePinned(t *testing.T) {
	spent := map[string]vm.Budget{}
	for _, workload := range workloads {
		left := hookBudget()
		_, err := mustLoad(t, workload.source).call(left)
		require.NoError(t, err)
		spent[workload.name] = vm.Budget{Steps: hookBudget().Steps - left.Steps, Memory: hookBudget().Memory - left.Memory}
	}
	assert.Equal(t, map[string]vm.Budget{
		"arithmetic": {Steps: 5009, Memory: 0},
		"methods":    {Steps: 4529, Memory: 1068},
		"mix":        {Steps: 7989, Memory: 125604},
		"stores":     {Steps: 10224, Memory: 624},
	}, spent)
}

func TestBudgetIsExact(t *testing.T) {
	p := mustLoad(t, "return function() local t = {} for i = 1, 100 do t[i] = 'n' .. i end end")
	left := hookBudget()
	_, err := p.call(left)
	require.NoError(t, err)
	steps, memory := hookBudget().Steps-left.Steps, hookBudget().Memory-left.Memory

	_, err = p.call(&vm.Budget{Steps: steps, Memory: memory})
	require.NoError(t, err)
	_, err = p.call(&vm.Budget{Steps: steps - 1, Memory: memory})
	require.ErrorContains(t, err, "steps")
	_, err = p.call(&vm.Budget{Steps: steps, Memory: memory - 1})
	require.ErrorContains(t, err, "memory")
}
