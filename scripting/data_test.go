package scripting_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
	"github.com/sandboxctl/sandboxctl/scripting"
)

func TestDataIsAnOrdinaryTable(t *testing.T) {
	checkOutputs(t, [][2]string{
		{`local t = {} ctx.data.t = t t.x = 1 return { ctx.data, ctx.data.t == t }`, `[{"t":{"x":1}},true]`},
		{`local d = ctx.data d.deck, d.hand = { { n = 1 }, { n = 2 } }, {}
		  local card = table.remove(d.deck, 1) table.insert(d.hand, card) card.n = 9 return d`, `{"deck":[{"n":2}],"hand":[{"n":9}]}`},
		{`ctx.data = { 3, 1, 2 } table.sort(ctx.data) return { table.concat(ctx.data), unpack(ctx.data) }`, `["123",1,2,3]`},
		{`ctx.data = { b = 1, a = 1, [2] = 1, [-0.5] = 1 } local keys = {}
		  for k in pairs(ctx.data) do keys[#keys + 1], ctx.data[k] = k, nil end return { keys, ctx.data }`, `[[-0.5,2,"a","b"],[]]`},
		{`ctx.data["\255"] = "\254\0" return { ctx.data["\255"]:byte(1, 2) }`, `[254,0]`},
		{`local z = tonumber("-0") ctx.data[z] = z return { tostring(ctx.data[0]), tostring((next(ctx.data))) }`, `["0","0"]`},
		{`ctx.data[1], ctx.data["1"] = "number", "text" return { ctx.data[1], ctx.data["1"], ctx.data[true], ctx.data[0/0] }`, `["number","text"]`},
		{`ctx.data.extra = sandbox.rules.items.wood.extra ctx.data.extra.fuel = 4 return ctx.data`, `{"extra":{"fuel":4}}`},
		{`ctx.data.o, ctx.data.n = sandbox.object({}), sandbox.null return ctx.data`, `{"n":null,"o":{}}`},
	})
	checkErrors(t, [][2]string{
		{`ctx.data.me = ctx.data`, "holds itself"},
		{`ctx.data.t = {} ctx.data.t.up = { ctx.data }`, "holds itself"},
		{`local t = {} t.t = t ctx.data.t = t`, "holds itself"},
		{`local t = ctx.data for _ = 1, 70 do t.t = {} t = t.t end`, "limit of 64"},
		{`ctx.data.f = { print }`, "cannot hold a function"},
		{`ctx.data.c = ctx`, "cannot hold a function"},
		{`ctx.data.n = 0/0`, "finite"},
		{`ctx.data.n = math.huge`, "only finite numbers, not inf"},
		{`return { math.huge }`, "only finite numbers, not inf"},
		{`ctx.data[1/0] = 1`, "as a key"},
		{`ctx.data[true] = 1`, "as a key"},
		{`ctx.data.t = setmetatable({}, {})`, "metatable"},
		{`ctx.data = 1`, "must be a table"},
	})
}

// shuffler does the same random things to any table, and returns what it saw on the way.
const shuffler = `
	local function shuffle(root, seed)
		local function roll(n) seed = (seed * 1103 + 12347) % 1000003 return seed % n + 1 end
		local function new() return { list = {}, n = roll(9) } end
		local function holds(a, b)
			for _, v in pairs(a) do if type(v) == "table" and holds(v, b) then return true end end
			return a == b
		end
		root.list, root.n = root.list or {}, root.n or 0
		local held, seen = { root }, {}
		for _ = 1, 60 do
			local a, b, key, op = held[roll(#held)], held[roll(#held)], "k" .. roll(3), roll(10)
			if op == 1 then held[#held + 1] = new() a[key] = held[#held]
			elseif op == 2 then table.insert(a.list, roll(#a.list + 1), new())
			elseif op == 3 then held[#held + 1] = a[key] or a.list[roll(3)]
			elseif op == 4 then held[#held + 1] = table.remove(a.list, roll(#a.list + 1))
			elseif op == 5 and not holds(b, a) then table.insert(a.list, b)
			elseif op == 6 and not holds(b, a) then a[key] = b
			elseif op == 7 then table.sort(a.list, function(x, y) return x.n < y.n end)
			elseif op == 8 then for k, v in pairs(a) do if k ~= "list" and k ~= "n" and v.n > 6 then a[k] = nil end end
			else a.n = roll(9) end
			seen[#seen + 1] = { a.n, #a.list, a[key] == b }
		end
		return { seen, held }
	end
	local function copy(t)
		local c = {}
		for k, v in pairs(t) do c[k] = type(v) == "table" and copy(v) or v end
		return c
	end
	sandbox.request("shuffle", { fields = { seed = "integer" }, handle = function(ctx, req)
		if ctx.random(4) == 1 then ctx.data = {} end
		local plain = copy(ctx.data)
		return { shuffle(plain, req.seed), shuffle(ctx.data, req.seed) }
	end })`

func TestDataAgreesWithAPlainTable(t *testing.T) {
	g := start(t, script(shuffler))
	for seed := range 100 {
		result := g.submit(engine.Custom{Name: "shuffle", Fields: engine.Table{}.With("seed", engine.Number(seed*7919))})[0]
		require.Nil(t, result.Rejection, seed)
		plain := result.Output.(engine.Table).Get(engine.Number(1)).(engine.Table)
		require.Equal(t, plain.String(), result.Output.(engine.Table).Get(engine.Number(2)).(engine.Table).String(), seed)
		root := plain.Get(engine.Number(2)).(engine.Table).Get(engine.Number(1)).(engine.Table)
		require.Equal(t, root.String(), g.world.Data("a").String(), seed)
	}
}

func TestSavesChangeNoResultHashOrStepCount(t *testing.T) {
	const busy = `
		sandbox.effect("burn", { on_tick = function(ctx, e) ctx.damage(e, ctx.random(3)) end })
		sandbox.mob("imp", { max_hp = 3, attack = 0, defense = 0, speed = 1, reach = 1, drops = { { item = "wood", chance = 0.5 } },
			on_die = function(ctx) ctx.after(ctx.random(3), { type = "shuffle", seed = ctx.random(99) }) end })
		sandbox.on("tick", function(ctx)
			ctx.add_effect(ctx.spawn("imp", { 9, 9 }), "burn", 4)
			ctx.data[ctx.random(99)] = ctx.tick
			ctx.enqueue({ type = "shuffle", seed = #ctx.data })
		end)`
	whole, split := start(t, script(shuffler), script(busy)), start(t, script(shuffler), script(busy))
	generator := randomplay.New(1)
	for i := range 250 {
		if !whole.world.HasRequests() || whole.world.Paused() {
			request := generator.Request(whole.world)
			whole.world, split.world = whole.world.Enqueue(request), split.world.Enqueue(request)
		}
		if i%3 == 0 {
			split.reload()
		}
		var want, got engine.Result
		whole.world, want = whole.world.ProcessNextRequest()
		split.world, got = split.world.ProcessNextRequest()
		require.Equal(t, string(want.AppendJSON(nil)), string(got.AppendJSON(nil)), i)
		require.Equal(t, whole.world.Hash(), split.world.Hash(), i)
	}
	hooks := func(g *game) []scripting.Usage { // loading a save applies effects again, at nobody's cost
		return slices.DeleteFunc(g.set.Profile(), func(u scripting.Usage) bool { return u.Hook == "might: apply" })
	}
	require.Equal(t, hooks(whole), hooks(split))
	require.Greater(t, len(hooks(whole)), 6, "the hooks ran")
}
