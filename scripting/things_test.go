package scripting_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

// things defines what the probes of this file use. They start with a crate "box" at [1, 1] and an oven "oven" at [2, 1].
const things = `
	sandbox.item("wood", { override = true, tags = { "fuel" } })
	sandbox.item("sword", { kind = "weapon", damage = 5 })
	sandbox.item("moss", { kind = "placeable", solid = false, replaceable = true })
	sandbox.item("oven", { kind = "chest", sections = {
		{ name = "fuel", size = 1, accepts = "#fuel" }, { name = "out", size = 2, take_only = true } } })
	sandbox.item("lit_oven", { kind = "chest", capacity = 3, drops = { { item = "oven" } } })
	sandbox.item("urn", { kind = "chest", capacity = 3, drops = { { item = "crate" } } })
	sandbox.stat("mana", { max = 10, regeneration = 0.5 })
	sandbox.export("secret", function(ctx, container) ctx.data_of(container, 0).secret = 7 end)
	sandbox.export("peek", function(ctx, container) return ctx.data_of(container, 0).secret end)`

const furnished = `local box, oven = ctx.set_block({ 1, 1 }, "crate"), ctx.set_block({ 2, 1 }, "oven") `

func probeThings(t *testing.T, body string) (*game, engine.Result) {
	g := start(t, script(things), probe(furnished+body))
	return g, g.submit(probeRequest)[0]
}

func TestContainersAndData(t *testing.T) {
	for _, c := range [][2]string{
		{`return { ctx.give(box, "wood", 25), ctx.count(box, "#fuel"), ctx.take(box, "#fuel", 11), ctx.slot(box, 1).count, ctx.slot(box) == nil }`, `[5,20,true,9,true]`},
		{`return { ctx.give(oven, "sword"), ctx.give({ oven, "fuel" }, "sword"), ctx.give({ oven, "out" }, "sword"), ctx.give(oven, "wood", 11) }`, `[1,1,0,1]`},
		{`ctx.set_slot({ oven, "fuel" }, 0, { item = "sword" }) return ctx.slot(oven, 0)`, `{"count":1,"item":"sword"}`},
		{`ctx.give(oven, "wood", 3) ctx.give({ oven, "out" }, "sword") return { ctx.transfer(oven, box), ctx.transfer({ oven, "fuel" }, { oven, "out" }) }`, `[1,3]`},
		{`ctx.give("ada", "sword") ctx.transfer("ada", { "ada", "weapon" }) local e = ctx.entity("ada") return { e.stats.attack, e.inventory[1] }`, `[5,null]`},
		{`ctx.give("ada", "wood", 7) return { ctx.transfer("ada", { "ada", "cursor" }, { count = 2 }), ctx.count("ada", "wood") }`, `[2,5]`},
		{`ctx.drop({ 5, 5 }, "wood") ctx.drop({ 5, 5 }, "sword") ctx.set_slot({ 5, 5 }, 0, nil) return ctx.ground({ 5, 5 })`, `[{"count":1,"item":"sword"}]`},
		{`ctx.give(box, { item = "wood", label = "Oak" }) ctx.give(box, { item = "wood", label = "Oak" }) ctx.give(box, "wood") return { ctx.slot(box).count, ctx.slot(box, 1).count }`, `[2,1]`},
		{`ctx.give(box, "wood", 4) ctx.data_of(box, 0).n = 1 ctx.transfer(box, "ada", { count = 1 }) return { ctx.slot("ada").data, ctx.slot(box).data }`, `[{"b":{"n":1}},{"b":{"n":1}}]`},
		{`ctx.give(box, "wood") local d = ctx.data_of(box, 0) d.n = 1 ctx.slot(box) d.n = nil ctx.give(box, "wood") return ctx.slot(box)`, `{"count":2,"item":"wood"}`},
		{`return { ctx.data_of({ 9, 9 }) == nil, ctx.data_of("x") == nil, ctx.data_of(box, 0) == nil, ctx.data_of(box) == ctx.data_of({ 1, 1 }) }`, `[true,true,true,true]`},
		{`ctx.data_of("r").deep = { list = {} } local list = ctx.data_of("r").deep.list ctx.teleport("r", { 9, 9 }) list[1] = 2 return ctx.data_of("r")`, `{"deep":{"list":[2]}}`},
		{`ctx.data_of(box).n = 1 ctx.move_block({ 1, 1 }, { 4, 4 }) ctx.swap_block({ 4, 4 }, "oven") return { ctx.data_of(box).n, ctx.block({ 4, 4 }) }`, `[1,"oven","crate@1,1"]`},
		{`ctx.data_of(box).n = 1 ctx.set_block({ 1, 1 }) ctx.set_block({ 1, 1 }, "crate") return ctx.data_of(box)`, `[]`},

		// Another pack's data on a stack cannot be read, and is not lost.
		{`ctx.give(box, "sword") ctx.call("a:secret", box) return ctx.slot(box)`, `{"count":1,"item":"sword"}`},
		{`ctx.give(box, "sword") ctx.call("a:secret", box) local s = ctx.slot(box) s.data = { b = { n = 1 } } ctx.set_slot("ada", 0, s) return ctx.call("a:peek", "ada")`, `7`},
		{`ctx.give(box, "sword") ctx.call("a:secret", box) ctx.data.mail = sandbox.copy(ctx.slot(box)) ctx.give("ada", ctx.data.mail) return ctx.call("a:peek", "ada")`, `7`},
		{`ctx.give(box, "sword") ctx.call("a:secret", box) ctx.break_block({ 1, 1 }) ctx.give("ada", sandbox.copy(ctx.ground({ 1, 1 }))[1].slots[1]) return ctx.call("a:peek", "ada")`, `7`},

		{`return { ctx.fill({ 6, 2 }, { 5, 0 }, "wood"), ctx.fill({ 5, 0 }, { 5, 3 }, "wood"), ctx.find({ 6, 1 }, { 999, -9 }, "#fuel") }`, `[6,1,[[6,0],[6,1]]]`},
		{`return { { ctx.break_block({ 9, 9 }) }, { ctx.break_block({ -1, 0 }) }, { ctx.break_block({ 1, 1 }) } }`, `[[false,"no_block"],[false,"out_of_bounds"],[true]]`},
		{`ctx.set_block({ 1, 0 }, "moss") return { ctx.path({ 0, 1 }, { 3, 1 }), ctx.path({ 0, 0 }, { 0, 0 }) }`, `[[[0,0],[1,0],[2,0],[3,0],[3,1]],[]]`},
		{`return { ctx.path({ 0, 1 }, { 3, 1 }, { limit = 4 }) == nil, ctx.path({ 0, 0 }, { 1, 1 }) == nil, ctx.path({ 0, 0 }, { 65, 0 }) == nil }`, `[true,true,true]`},
		{`return { ctx.sight({ 0.5, 1.5 }, { 4.5, 1.5 }), ctx.sight({ 0.5, 1.5 }, { 1.5, 1.5 }), ctx.sight({ 0, 0 }, { 9, 0 }) }`, `[false,true,true]`},
		{`ctx.give(oven, "wood") ctx.swap_block({ 2, 1 }, "lit_oven") ctx.break_block({ 2, 1 }) return ctx.ground({ 2, 1 })`, `[{"count":1,"item":"oven","slots":[{"count":1,"item":"wood"},null,null]}]`},
		{`ctx.give(oven, "wood") ctx.swap_block({ 2, 1 }, "urn") ctx.break_block({ 2, 1 }) local pile = ctx.ground({ 2, 1 }) return { pile[1].item, pile[2].item }`, `["wood","crate"]`},
		{`return { ctx.remove("r"), ctx.entity("r") == nil, ctx.ground({ 3, 0 }) }`, `[true,true,[]]`},
		{`return { ctx.adjust("ada", "mana", -3), ctx.spend("ada", "mana", 8), ctx.spend("ada", "mana", 7), ctx.adjust("ada", "mana", math.huge) }`, `[7,false,true,10]`},
		{`ctx.after(1, { type = "probe" }, "x") ctx.after(2, { type = "probe" }, "x") return { ctx.cancel("x"), ctx.cancel("x") }`, `[true,false]`},
		{`return ctx.settings == ctx.settings`, `true`},
		{`return { [1] = "by number", ["1"] = "by text" }`, `{"[1]":"by number","1":"by text"}`},
	} {
		g, result := probeThings(t, c[0])
		if assert.Nil(t, result.Rejection, c[0]) {
			assert.Equal(t, c[1], string(engine.AppendJSON(nil, result.Output)), c[0])
		}
		hash := g.world.Hash()
		g.reload()
		assert.Equal(t, hash, g.world.Hash(), c[0])
	}
}

func TestMistakesWithThingsAreNamed(t *testing.T) {
	const gone = "after its owner has moved away or gone"
	for _, c := range [][2]string{
		{`ctx.slot({ "ada", "wepon" })`, `did you mean "weapon"`},
		{`ctx.count({ oven, "feul" }, "wood")`, `did you mean "fuel"`},
		{`ctx.count("crate@1,2", "wood")`, `did you mean "crate@1,1"`},
		{`ctx.count({ box, "fuel" }, "wood")`, `has no sections`},
		{`ctx.count({ "ada" }, "wood")`, `a container is`},
		{`ctx.count(box, "#feul")`, `did you mean "#fuel"`},
		{`ctx.slot({ oven, "out" }, 2)`, `has no slot 2; it has 2, counted from 0`},
		{`ctx.set_slot({ "ada", "weapon" }, 0, { item = "wood" })`, `wrong_kind`},
		{`ctx.set_slot(box, 0, { item = "wood", count = 11 })`, `holds from 0 to 10`},
		{`ctx.set_slot(box, 0, { item = "wood", lable = "x" })`, `did you mean "label"`},
		{`ctx.set_slot(box, 0, { "wood", 2 })`, `named fields`},
		{`ctx.give(box, { item = "wood", bar = 2 })`, `bar is 2`},
		{`ctx.give(box, { item = "wood", data = { kills = 1 } })`, `data is by pack`},
		{`ctx.transfer(oven, { oven, "out" })`, `overlap`},
		{`ctx.transfer(oven, box, { iten = "wood" })`, `did you mean "item"`},
		{`ctx.break_block({ 1, 1 }, "ada")`, `such as { by = ... }`},
		{`ctx.break_block({ 1, 1 }, { actor = "ada" })`, `unknown option "actor"`},
		{`ctx.take("ada", "fuel")`, `did you mean the tag "#fuel"`},
		{`ctx.give("ada", "#fuel")`, `is a tag`},
		{`ctx.count("oven", "wood")`, `second result`},
		{`ctx.slot("ada", "weapon")`, `a section is part of the container`},
		{`ctx.set_block({ 1, 1 }, nil, { couse = "x" })`, `did you mean "cause"`},
		{`ctx.give(box, "wood") ctx.swap_block({ 1, 1 }, "wood")`, `is in use`},
		{`ctx.set_block({ 3, 0 }, "moss") ctx.swap_block({ 3, 0 }, "wood")`, `occupied`},
		{`ctx.move_block({ 1, 1 }, { 2, 1 })`, `blocked`},
		{`ctx.set_timer({ 9, 9 }, 1)`, `holds no block`},
		{`ctx.set_timer("ada", 1)`, `only a block or a mob`},
		{`ctx.set_timer("r", 0)`, `at least 1 tick`},
		{`ctx.remove("ada")`, `only a mob`},
		{`ctx.adjust("ada", "manna", 1)`, `did you mean "mana"`},
		{`ctx.spend("r", "mana", 1)`, `only players`},
		{`ctx.call("a:peak")`, `did you mean "a:peek"`},
		{`ctx.call("z:peek")`, `no pack "z"`},
		{`ctx.call("a:peek", print)`, `cannot hold a function`},
		{`ctx.say("nobody", "hi")`, `unknown_entity`},
		{`local d = ctx.data_of("r") ctx.remove("r") ctx.spawn("rat", "r", { 3, 0 }) return d.x`, gone},
		{`local d = ctx.data_of(box) ctx.move_block({ 1, 1 }, { 4, 4 }) d.x = 1`, gone},
		{`local d = ctx.data_of(box) d.inner = {} local inner = d.inner ctx.set_block({ 1, 1 }) inner.x = 1`, gone},
		{`ctx.give(box, "sword") local d = ctx.data_of(box, 0) ctx.transfer(box, "ada") ctx.give(box, "sword") d.x = 1`, gone},
		{`ctx.give(box, "sword") local d = ctx.data_of(box, 0) ctx.break_block({ 1, 1 }) d.x = 1`, gone},
		{`ctx.drop({ 5, 5 }, "sword", 2) local d = ctx.data_of({ 5, 5 }, 1) ctx.take({ 5, 5 }, "sword") d.x = 1`, gone},
	} {
		_, result := probeThings(t, c[0])
		if assert.Equal(t, engine.ScriptError, result.Code(), c[0]) {
			assert.Contains(t, result.Rejection.Message, "b/scripts/main.lua:1: ", c[0])
			assert.Contains(t, result.Rejection.Message, c[1], c[0])
		}
	}
}

const diary = `
	local function note(ctx, ...) ctx.data[#ctx.data + 1] = table.concat({ ... }, " ") end
	local function place(at) return at[1] .. "," .. at[2] end
	sandbox.request("read", function(ctx) local all = table.concat(ctx.data, "; ") ctx.data = {} return "<" .. all .. ">" end)
`

func TestHooksWaitInLine(t *testing.T) {
	start(t, script(diary+`
		for _, id in ipairs({ "x", "y" }) do
			sandbox.item(id, { kind = "chest", capacity = 1, solid = false,
				on_add = function(ctx, at) note(ctx, "add", id, place(at)) ctx.data_of(at).mark = id end,
				on_remove = function(ctx, at, data) note(ctx, "remove", data.mark, place(at)) end,
				on_neighbor = function(ctx, at, changed) note(ctx, place(at), "sees", place(changed)) end,
				on_enter = function(ctx, _, entity) note(ctx, "enter", entity.id) end,
				on_change = function(ctx, at) note(ctx, "change") ctx.give(select(2, ctx.block(at)), "wood") end,
			})
		end
		sandbox.request("set", function(ctx, req) ctx.set_block(req.at, req.item) note(ctx, "returned") end)
		sandbox.request("feed", function(ctx) ctx.give("y@1,1", "wood") return ctx.count("y@1,1", "wood") end)
		sandbox.request("rewrite", function(ctx) ctx.set_slot("y@1,1", 0, ctx.slot("y@1,1")) end)`)).play(`
		"type":"set","at":[1,0],"item":"x"
		"type":"set","at":[1,2],"item":"x"
		"type":"set","at":[1,1],"item":"x"
		"type":"read" ~ returned; add x 1,1; 1,0 sees 1,1; 1,2 sees 1,1>
		"type":"set","at":[1,1],"item":"y"
		"type":"set","at":[1,1],"item":"y"
		"type":"read" ~ <returned; remove x 1,1; add y 1,1; 1,0 sees 1,1; 1,2 sees 1,1; returned>
		"type":"move","actor":"ada","at":[1,0]
		"type":"move","actor":"ada","at":[1.5,0]
		"type":"feed" ~ "output":1
		"type":"rewrite"
		"type":"read" ~ <enter ada; change>
		"type":"inspect","target":"y@1,1" ~ "count":2`)
}

func TestAnEndlessCascadeIsUndoneWhole(t *testing.T) {
	start(t, script(`
		sandbox.item("flip", { kind = "placeable", on_add = function(ctx, at) ctx.set_block(at, "flop") end })
		sandbox.item("flop", { kind = "placeable", on_add = function(ctx, at) ctx.set_block(at, "flip") end })
		sandbox.listen("echo", function(ctx) ctx.emit("echo") ctx.emit("echo") end)
		sandbox.export("again", function(ctx) return ctx.call("a:again") end)
		sandbox.request("blocks", function(ctx) ctx.set_block({ 1, 1 }, "flip") end)
		sandbox.request("events", function(ctx) ctx.emit("echo") end)
		sandbox.request("calls", function(ctx) pcall(ctx.call, "a:again") end)
		sandbox.request("area", function(ctx) while true do ctx.fill({ 4, 0 }, { 255, 127 }, "wood") ctx.fill({ 4, 0 }, { 255, 127 }) end end)`)).play(`
		"type":"blocks" => script_limit ~ a/scripts/main.lua:
		"type":"events" => script_limit ~ a/scripts/main.lua:
		"type":"calls" => script_limit ~ a/scripts/main.lua:5: ~ nested deeper
		"type":"area" => script_limit ~ a/scripts/main.lua:9:`)
}

func TestTimersThatABudgetLeavesUnrunStayDue(t *testing.T) {
	g := start(t, files{"pack.toml": "settings = { script_steps = 20000 }", mainFile: `
		sandbox.item("slow", { kind = "placeable", timer = 1, on_timer = function(ctx, at)
			for _ = 1, 7000 do end
			ctx.data[#ctx.data + 1] = at[1]
		end })
		sandbox.request("sow", function(ctx) ctx.fill({ 1, 5 }, { 20, 5 }, "slow") end)`})
	g.play(`"type":"sow"
		"type":"tick" ~ has used up its budget`)
	assert.Less(t, g.world.Data("a").Size(), 20)
	for range 6 {
		g.reload()
		g.submit(engine.Tick{})
	}
	assert.Equal(t, "[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20]", g.world.Data("a").String())
}

func TestTablesReachFollowUpsAndTimersAsTheyAre(t *testing.T) {
	g := start(t, script(`
		local sparse = { [5] = "five", [2.5] = { [0] = true }, name = "\255" }
		local function check(ctx, t) ctx.emit("got", { same = t[5] == "five" and t[2.5][0] and t.name == "\255" and t["5"] == nil }) end
		sandbox.request("free", function(ctx, req) check(ctx, req.t) end)
		sandbox.request("typed", { fields = { t = "table" }, handle = function(ctx, req) check(ctx, req.t) end })
		sandbox.request("send", function(ctx, req)
			ctx.enqueue({ type = req.to, t = sparse })
			ctx.after(1, { type = req.to, t = sparse })
		end)`))
	for _, to := range []string{"free", "typed"} {
		g.play(`"type":"send","to":"` + to + `" ~ "same":true`)
		g.reload()
		g.play(`"type":"tick" ~ "same":true`)
	}
}
