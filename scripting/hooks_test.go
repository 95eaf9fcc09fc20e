package scripting_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

// noting is a script in which note(word) is a hook that emits the word.
func noting(lua string) files {
	return script(`local function note(word) return function(ctx) ctx.emit(word) end end ` + lua)
}

func (g *game) events(request engine.Request) string {
	var names []string
	for _, result := range g.submit(request) {
		for _, event := range result.Events {
			names = append(names, event.Name)
		}
	}
	return fmt.Sprint(names)
}

func TestHooksRunInOrder(t *testing.T) {
	g := start(t, noting(`
		sandbox.item("bell", { kind = "placeable", on_use = note("ring"), on_place = note("hang"), on_mine = note("unhang") })
		sandbox.effect("glow", { on_add = note("lit"), on_tick = note("shine"), on_expire = note("dark") })
		sandbox.mob("bat", { max_hp = 1, attack = 0, defense = 0, speed = 1, reach = 1, on_tick = note("flap"), on_die = note("squeak") })
		for _, type in ipairs({ "place", "tick", "die" }) do
			sandbox.on(type, note("on"))
			sandbox.before(type, note("before"))
		end`), noting(`sandbox.before("place", note("before_b")) sandbox.on("PLACE", note("on_b"))`))
	g.play(`"type":"join","actor":"bo","cursor":{"item":"bell"}
		"type":"spawn","mob":"bat","id":"bat","at":[5,5]`)
	at := engine.Position{X: 1}
	assert.Equal(t, "[used ring]", g.events(engine.Use{Actor: "bo"}))
	assert.Equal(t, "[before before_b placed hang on on_b]", g.events(engine.Place{Actor: "bo", At: at}))
	assert.Equal(t, "[mined unhang]", g.events(engine.Mine{Actor: "bo", At: at}))
	assert.Equal(t, "[lit]", g.events(engine.AddEffect{Target: "bat", Effect: "glow", Duration: 1}))
	assert.Equal(t, "[before effect_expired shine dark flap on]", g.events(engine.Tick{}))
	assert.Equal(t, "[before death squeak on]", g.events(engine.Die{Target: "bat"}))
}

func TestNoHookStopsTimeOrDeath(t *testing.T) {
	for _, failure := range []string{`error("oops")`, `ctx.refuse("no")`, `while true do end`} {
		g := start(t, script(`
			local function broken(ctx) ctx.data.touched = true ctx.emit("lost") `+failure+` end
			sandbox.before("tick", broken)
			sandbox.on("die", broken)`), noting(`sandbox.on("tick", note("fine"))`))
		assert.Equal(t, "[script_error fine]", g.events(engine.Tick{}), failure)
		assert.Equal(t, "[death script_error]", g.events(engine.Die{Target: "r"}), failure)
		g.play(`"type":"inspect" ~ "tick":1 ~ "mobs":[]`)
		assert.Zero(t, g.world.Data("a").Size())
	}
}

func TestOnePackCannotStarveAnother(t *testing.T) {
	greedy := script(`for _ = 1, 50 do sandbox.before("tick", function() while true do end end) end`)
	greedy["pack.toml"] = "settings = { script_steps = 10000 }"
	g := start(t, greedy, noting(`sandbox.on("tick", note("fed"))`))
	assert.Equal(t, "[script_error script_error script_error script_error fed]", g.events(engine.Tick{}))
}

func TestRequestTypes(t *testing.T) {
	start(t, script(`
		sandbox.request("move", function(_, req) return req.Where end)
		sandbox.request("Buy", { help = "Buys.", handle = function(_, req) return req end,
			fields = { item = "string", count = { type = "integer", min = 1, optional = true }, at = "position?" } })
		sandbox.view(function(ctx, id) return { id, ctx.tick } end)`)).play(`
		"type":"move","WHERE":"home" ~ "output":"home"
		"TYPE":"bUY","Item":"Axe","actor":"ada" ~ {"actor":"ada","item":"Axe","type":"Buy"}
		"type":"buy" => malformed ~ "item" is missing
		"type":"buy","item":1 => malformed ~ string
		"type":"buy","item":"x","cuont":1 => malformed ~ "count"
		"type":"buy","item":"x","count":0 => bad_request ~ at least 1
		"type":"inspect","view":"ada" ~ {"a":["ada",0]}`)
}

func TestAMigrationRunsOnce(t *testing.T) {
	g := start(t, script(`sandbox.on("create", function(ctx) ctx.data.gold = 3 end)`))
	later := script(`sandbox.migrate("2", function(ctx) ctx.data.gold = ctx.data.gold * 10 end)`)
	later["pack.toml"] = `version = "2"`
	g.set = start(t, later).set
	g.reload()
	g.reload()
	assert.Equal(t, `{"gold":30}`, g.world.Data("a").String())
}

func TestModulesDataAndRules(t *testing.T) {
	start(t, files{
		"lib/dice/six.lua": `return { sides = 6 }`,
		"data/shop.toml":   "stock = [1, 2]\nprices = { axe = 1, bow = 2 }",
		mainFile: `
			local items, early = sandbox.rules.items, sandbox.rules.items.late
			local dice = require("dice.six")
			sandbox.request("probe", function()
				return { require("dice.six") == dice, early == nil, items.late.kind, sandbox.data("shop") }
			end)`,
	}, files{
		"data/shop.toml": "stock = [3]\nprices = { bow = 5 }",
		"lib/unused.lua": ``,
		mainFile: `
			sandbox.item("late", { kind = "material" })
			sandbox.recipe("late", { inputs = { wood = require("a:dice.six").sides }, output = "late" })
			sandbox.request("lazy", function() require("unused") end)`,
	}).play(`
		"type":"probe" ~ [true,true,"material",{"prices":{"axe":1,"bow":5},"stock":[3]}]
		"type":"craft","actor":"ada","recipe":"late" => missing_ingredients ~ 6 more wood
		"type":"lazy" => script_error ~ at the top of a file`)
}

func TestMistakesInLoading(t *testing.T) {
	for lua, want := range map[string]string{
		`require("loop")`:                         "requires itself",
		`require("lop")`:                          `did you mean "loop"`,
		`require("c:loop")`:                       "not a loaded dependency",
		`require("a:shared").n = 1`:               "read-only",
		`require("a:shared").count()`:             "cannot set upvalue",
		`sandbox.request("tick", print)`:          "cannot be replaced",
		`sandbox.request("x", {})`:                "handle",
		`sandbox.on("tock", print)`:               `did you mean "tick"`,
		`sandbox.before("tick")`:                  "function expected",
		`sandbox.migrate("9", print)`:             "version is only",
		`sandbox.view(print) sandbox.view(print)`: "one view",
		`sandbox.item("x", { 1 })`:                "named fields",
		`sandbox.mob("x", { max_hp = 1, attack = 0, defense = 0, speed = 1, reach = 1, hq = 1 })`: "hq",
		`sandbox:item("x", {})`: "string expected",
		`math.random()`:         "needs a world",
	} {
		_, problems := load(t, files{"lib/shared.lua": `local n = 0 return { count = function() n = n + 1 end }`},
			files{mainFile: lua, "lib/loop.lua": `require("loop")`})
		if assert.Len(t, problems, 1, lua) {
			assert.Contains(t, problems[0].Message, want, lua)
			assert.Equal(t, 1, problems[0].Pos.Line, lua)
		}
	}
}
