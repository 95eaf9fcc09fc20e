package scripting_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting"
)

var probeRequest = engine.Custom{Name: "probe"}

// checkOutputs runs each Lua body as a request, and compares its output with the JSON beside it.
func checkOutputs(t *testing.T, cases [][2]string) {
	for _, c := range cases {
		g := start(t, probe(c[0]))
		result := g.submit(probeRequest)[0]
		if assert.Nil(t, result.Rejection, c[0]) {
			assert.Equal(t, c[1], string(engine.AppendJSON(nil, result.Output)), c[0])
		}
		hash := g.world.Hash()
		g.reload()
		assert.Equal(t, hash, g.world.Hash(), c[0])
	}
}

// checkErrors runs each Lua body as a request, which must fail on its line with the text beside it.
func checkErrors(t *testing.T, cases [][2]string) {
	for _, c := range cases {
		result := start(t, probe(c[0])).submit(probeRequest)[0]
		if assert.Equal(t, engine.ScriptError, result.Code(), c[0]) {
			assert.Contains(t, result.Rejection.Message, "a/scripts/main.lua:1: ", c[0])
			assert.Contains(t, result.Rejection.Message, c[1], c[0])
		}
	}
}

func TestContextCalls(t *testing.T) {
	checkOutputs(t, [][2]string{
		{`return { ctx.tick, ctx.width, ctx.height, ctx.settings.strict_movement }`, `[0,256,128,false]`},
		{`return { ctx.players(), ctx:mobs(), ctx.near({ 0, 0 }, 3), ctx:near({ 0, 0 }, 2.9) }`, `[["ada"],["r"],["ada","r"],["ada"]]`},
		{`local e = ctx.entity("r") return { e.name, e.hp, e.at, ctx.entity("x") == nil }`, `["rat",5,[3,0],true]`},
		{`local e = ctx.entity("ada") e.hp = 1 return { ctx.entity(e).hp, e.cursor == nil, #e.inventory, e.inventory[1].item }`, `[20,true,2]`},
		{`return { ctx.give("ada", "wood", 25), ctx:count("ada", "wood") }`, `[5,20]`},
		{`ctx:give("ada", "wood") return { ctx.take("ada", "wood", 2), ctx:take("ada", "wood"), ctx.count("ada", "wood") }`, `[false,true,0]`},
		{`return { ctx.damage("r", 3.9), ctx:heal("r", math.huge), ctx.damage("r", -1), ctx:damage("r", 9), ctx.heal("r", 1) }`, `[false,3,false,true,0]`},
		{`ctx.add_effect("r", "might", 2, 4) ctx:add_effect("r", "might", "permanent") return ctx.entity("r").stats.attack`, `5`},
		{`ctx.add_effect("r", "might", 2) return { ctx.remove_effect("r", "might", 2), ctx:remove_effect("r", "might") }`, `[false,true]`},
		{`ctx:teleport("r", { 99.5, 7 }) return ctx.near({ 99, 7 }, 1)`, `["r"]`},
		{`ctx:set_block({ 1, 1 }, "wood") local b = ctx:block({ 1.5, 1 }) ctx.set_block({ 1, 1 }) return { b, ctx.block({ 1, 1 }), ctx.block({ -1, 0 }) }`, `["wood"]`},
		{`return ctx.entity(ctx.set_block({ 1, 1 }, "crate")).kind`, `"chest"`},
		{`return { ctx.spawn("rat", "x", { 1, 1 }), ctx:spawn("rat", { 1, 1 }), ctx.spawn("rat", { 1, 1 }, "y") }`, `["x","rat@1,1","y"]`},
		{`ctx:drop({ 1, 1 }, "wood", 11) return ctx:ground({ 1, 1 })`, `[{"count":10,"item":"wood"},{"count":1,"item":"wood"}]`},
		{`return { ctx.random() < 1, ctx:random(1), ctx.random(7, 7) }`, `[true,1,7]`},
		{`return { {}, sandbox.object({}), sandbox.object(), sandbox.null, tostring(sandbox.null) }`, `[[],{},{},null,"null"]`},
		{`return { sandbox.rules.items.wood.extra.fuel, sandbox.rules.mobs.rat.max_hp }`, `[3,5]`},
	})
}

func TestBadCallsAreNamed(t *testing.T) {
	checkErrors(t, [][2]string{
		{`ctx.give("ada", "wod")`, `did you mean "wood"`},
		{`ctx.give("r", "wood")`, `only players`},
		{`ctx.give("ada", "wood", 1.5)`, `whole number expected`},
		{`ctx.take("ada", "wood", -1)`, `must not be negative`},
		{`ctx.count(1, "wood")`, `string expected`},
		{`ctx.entity()`, `string expected`},
		{`ctx.heal("r", 0/0)`, `finite number expected`},
		{`ctx.damage("nobody", 1)`, `unknown_entity`},
		{`ctx.near({ 0, 0 })`, `number expected`},
		{`ctx.block({ x = 1, y = 1 })`, `a position is a list`},
		{`ctx.ground(1, 1)`, `position {x, y} expected`},
		{`ctx.drop({ -1, 0 }, "wood")`, `out_of_bounds`},
		{`ctx.teleport("r", { 256, 0 })`, `out_of_bounds`},
		{`ctx.set_block({ 3, 0 }, "wood")`, `occupied`},
		{`ctx.spawn("rat", "ada", { 0, 0 })`, `duplicate_id`},
		{`ctx.add_effect("r", "might", "ever")`, `a duration is`},
		{`ctx.add_effect("r", "might", 0)`, `bad_request`},
		{`ctx.remove_effect("r", "night")`, `did you mean "might"`},
		{`ctx.random(0)`, `interval is empty`},
		{`ctx.emit(1)`, `table expected`},
		{`ctx.refuse("no", "")`, `a code is`},
		{`ctx.enqueue({ type = "tock" })`, `did you mean "tick"`},
		{`ctx.enqueue({ type = "inspect" })`, `use ctx.entity`},
		{`ctx.after(0, { type = "tick" })`, `at least 1`},
		{`ctx.gvie()`, `did you mean "give"`},
		{`ctx.tick = 1`, `cannot set ctx.tick`},
		{`ctx.settings.x = 1`, `read-only`},
		{`sandbox.rules.items.wood.extra.fuel = 1`, `ctx.data`},
		{`sandbox.on("tick", print)`, `only while the pack loads`},
		{`sandbox.data("none")`, `no data/none.toml`},
		{`return print`, `cannot hold a function`},
	})
}

func TestARejectionRollsEverythingBack(t *testing.T) {
	g := start(t, probe(`
		ctx.data.n = math.random(1000)
		ctx.give("ada", "wood")
		ctx:emit("hello", { n = 1 })
		ctx.emit({ event = "again" })
		ctx:enqueue({ type = "die", target = "r" })
		ctx:after(1, { type = "leave", actor = "ada" })
		if req.how == "refuse" then pcall(ctx.refuse, "no gold", req.code) end
		assert(req.how ~= "fail", "oops")`))
	g.play(`
		"type":"probe","how":"refuse" => refused ~ "error":"no gold"}
		"type":"probe","how":"refuse","code":"poor" => poor
		"type":"probe","how":"fail" => script_error ~ main.lua:9: ~ traceback
		"type":"probe" ~ [{"event":"hello","n":1},{"event":"again"}] ~ "type":"die","ok":true
		"type":"tick" ~ "type":"leave","ok":true`)
}

func TestPrintHasItsPlace(t *testing.T) {
	g := start(t, script("print('loading')\nsandbox.on('join', function(_, req) print(req.actor, 1) end)"))
	assert.Equal(t, []scripting.LogEntry{{File: "a/" + mainFile, Line: 1, Text: "loading"}, {File: "a/" + mainFile, Line: 2, Text: "ada  1"}}, g.printed)
}

const crowd = `
	sandbox.mob("walker", { max_hp = 5, attack = 0, defense = 0, speed = 1, reach = 1, on_tick = function(ctx, mob)
		local x = (mob.at[1] + ctx.random(3)) % ctx.width
		if #ctx.near(mob.at, 2) < 9 and not ctx.block({ x, mob.at[2] }) then ctx.teleport(mob, { x, mob.at[2] }) end
		ctx.data[mob.id] = (ctx.data[mob.id] or 0) + 1
	end })
	sandbox.on("create", function(ctx)
		for i = 1, 1000 do ctx.spawn("walker", { i * 7 % 256, i % 128 }) end
	end)`

func TestLargeWorkFitsTheDefaultBudgets(t *testing.T) {
	start(t, probe(`ctx.data.t = {} for i = 1, 100000 do ctx.data.t[#ctx.data.t + 1] = i end return ctx.data.t`)).play(`"type":"probe" ~ 100000]`)
	start(t, probe(`local t = {} for i = 1, 100000 do t[i] = i end ctx.data.t = t`)).play(`"type":"probe"`)
	start(t, script(`sandbox.on("create", function(ctx)
		for y = 1, 127 do for x = 0, 255 do
			if math.sin(x / 9) + ctx.random() < 9 then ctx.set_block({ x, y }, "wood") end
		end end
	end)`)).play(`"type":"inspect","at":[255,127] ~ wood`)
	g := start(t, script(crowd))
	require.Empty(t, g.submit(engine.Tick{})[0].Events)
	assert.Equal(t, 1000, g.world.Data("a").Size())
}
