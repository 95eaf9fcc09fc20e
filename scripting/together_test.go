package scripting_test

import (
	"testing"
)

func TestCallsNestAndComeBack(t *testing.T) {
	start(t, script(`
		sandbox.export("bump", function(ctx, thing)
			ctx.data.counts.n = ctx.data.counts.n + 1
			ctx.data_of(thing).n = ctx.data_of(thing).n + 1
			return nil, ctx.data.counts.n
		end)
		sandbox.request("probe", function(ctx)
			ctx.data.counts = { n = 1 }
			local counts, rat = ctx.data.counts, ctx.data_of("r")
			rat.n = 10
			local nothing, seen = ctx.call("b:relay", "r")
			counts.n = counts.n * 10
			return { nothing == nil, seen, counts.n, rat.n }
		end)`), script(`
		sandbox.export("relay", function(ctx, thing)
			ctx.data.relayed = true
			return ctx.call("a:bump", thing)
		end)`)).play(`
		"type":"probe" ~ [true,2,20,11]
		"type":"inspect","data":"a" ~ {"counts":{"n":20}}
		"type":"inspect","data":"b" ~ {"relayed":true}`)
}

func TestACaughtErrorUndoesJustThatCall(t *testing.T) {
	start(t, script(`
		sandbox.export("fail", function(ctx, list)
			list[1] = "changed"
			ctx.data.written = true
			ctx.remove("r")
			ctx.emit("lost")
			error("no luck")
		end)
		sandbox.export("refuse", function(ctx) ctx.refuse("never", "denied") end)`), script(`
		sandbox.request("caught", function(ctx)
			local list, rat = { "mine" }, ctx.data_of("r")
			ctx.data.before = true
			local _, message = pcall(ctx.call, "a:fail", list)
			rat.alive = true
			return { message, list[1] }
		end)
		sandbox.request("uncaught", function(ctx) ctx.call("a:fail", {}) end)
		sandbox.request("refused", function(ctx) pcall(ctx.call, "a:refuse") end)`)).play(`
		"type":"caught" ~ "output":["a/scripts/main.lua:7: no luck","mine"]}
		"type":"inspect","data":"a" ~ "output":[]
		"type":"inspect","data":"b" ~ {"before":true}
		"type":"inspect","target":"r" ~ "data":{"b":{"alive":true}}
		"type":"uncaught" => script_error ~ "error":"a/scripts/main.lua:7: no luck" ~ b/scripts/main.lua:9
		"type":"refused" => denied`)
}

func TestAnExportKeepsWhatItWritesAfterACaughtError(t *testing.T) {
	start(t, script(`
		sandbox.export("fail", function() error("no") end)
		sandbox.export("work", function(ctx)
			ctx.data.first = true
			pcall(ctx.call, "a:fail")
			ctx.data.second = true
			ctx.block({ 0, 0 })
		end)
		sandbox.request("probe", function(ctx) ctx.call("a:work") return ctx.data end)`)).play(`
		"type":"probe" ~ {"first":true,"second":true}`)
}

func TestGuardsCoverEveryChange(t *testing.T) {
	start(t, script(`
		sandbox.install(function(ctx) ctx.set_block({ 1, 1 }, "wood") ctx.give(ctx.set_block({ 2, 1 }, "crate"), "wood") end)
		sandbox.guard("block", function(ctx, change)
			if change.at[2] == 1 and change.at[1] < 2 and change.by ~= "ada" then ctx.refuse(change.cause, "protected") end
		end)
		sandbox.guard("open", function(ctx) ctx.refuse("shut", "locked") end)
		sandbox.guard("damage", function(_, change) return change.amount / 2 end)
		sandbox.guard("damage", function(ctx, change) if change.amount < 1 then ctx.refuse("a scratch", "harmless") end end)`),
		script(`
		sandbox.request("try", function(ctx)
			return {
				{ ctx.break_block({ 1, 1 }) }, { ctx.break_block({ 2, 1 }) }, ctx.fill({ 0, 1 }, { 0, 2 }, "wood"),
				(pcall(ctx.swap_block, { 1, 1 }, "crate")), (pcall(ctx.move_block, { 0, 2 }, { 0, 1 })), (pcall(ctx.move_block, { 2, 1 }, { 5, 5 })),
				ctx.transfer("crate@2,1", "ada", { by = "ada" }), ctx.transfer("crate@2,1", "ada"),
				ctx.damage("r", 1), ctx.damage("r", 4), ctx.entity("r").hp,
			}
		end)
		sandbox.request("careless", function(ctx) ctx.set_block({ 1, 1 }) end)`)).play(`
		"type":"try" ~ [[false,"protected"],[false,"locked"],1,false,false,false,0,1,false,false,3]
		"type":"careless" => script_error ~ b/scripts/main.lua:10: ctx.set_block: a guard refused: b [protected]
		"type":"hit","actor":"ada","target":"r" => harmless
		"type":"loot","actor":"ada","container":"crate@2,1" => locked
		"type":"mine","actor":"ada","at":[2,1] => locked
		"type":"mine","actor":"ada","at":[1,1]`)
}

func TestGuardsAndViewsOnlyRead(t *testing.T) {
	for body, message := range map[string]string{
		`ctx.data.x = 1`:          "may only read",
		`ctx.data = {}`:           "may only read",
		`ctx.data_of("r").x = 1`:  "may only read",
		`ctx.give("ada", "wood")`: "may only read",
		`ctx.emit("x")`:           "may only read",
		`ctx.call("a:write")`:     "may only read",
		`math.random()`:           "cannot draw random numbers",
		`return false`:            "not by returning false",
	} {
		start(t, script(`
			sandbox.export("write", function(ctx) ctx.data.x = 1 end)
			sandbox.guard("damage", function(ctx) `+body+` end)
			sandbox.view(function(ctx) ctx.call("a:write") end)
			sandbox.request("hurt", function(ctx) ctx.damage("r", 9) return ctx.entity("r").hp end)`)).play(`
			"type":"hit","actor":"ada","target":"r" => script_error ~ ` + message + `
			"type":"hurt" ~ "output":5 ~ ` + message + `
			"type":"inspect","view":"ada" => script_error ~ may only read`)
	}
}

func TestAGuardSeesWhatItsOwnPackHasJustWritten(t *testing.T) {
	start(t, script(`
		sandbox.guard("block", function(ctx) if ctx.data.cells[#ctx.data.cells].shut then ctx.refuse() end end)
		sandbox.request("probe", function(ctx)
			local made = 0
			ctx.data.cells = {}
			for i = 1, 5000 do -- costs what changes, not what has been read
				ctx.data.cells[i] = {}
				ctx.data.cells[i].shut = i % 2 == 0
				made = made + ctx.fill({ i % 200, 9 + i / 200 }, { i % 200, 9 + i / 200 }, "wood")
			end
			return made
		end)`)).play(`"type":"probe" ~ "output":2500`)
}

func TestListeners(t *testing.T) {
	start(t, script(`
		sandbox.listen("death", function(ctx, e) ctx.data.death = { e.by, e.cause, e.at, ctx.entity(e.target).name } end)
		sandbox.listen("death", function() error("spoilt") end)
		sandbox.listen("script_error", function(ctx) ctx.data.failures = (ctx.data.failures or 0) + 1 end)
		sandbox.listen("script_error", function() error("also spoilt") end)
		sandbox.listen("news", function(ctx, e) ctx.data.from = e.pack end)`), script(`
		sandbox.request("forge", function(ctx) ctx.emit("death", { target = "r" }) ctx.emit("news", { pack = "a" }) end)
		sandbox.request("slay", function(ctx) ctx.damage("r", 9, { by = ctx.entity("ada") }) end)`)).play(`
		"type":"forge"
		"type":"inspect","data":"a" ~ "output":{"from":"b"}
		"type":"slay" ~ spoilt
		"type":"inspect","data":"a" ~ "death":["ada","b",[3,0],"rat"],"failures":1`)
}

func TestASpentBudgetSaysWhoseItWas(t *testing.T) {
	start(t, files{"pack.toml": "settings = { script_steps = 10000 }", mainFile: `
		sandbox.before("hit", function() for _ = 1, 9000 do end end)`}, script(`
		sandbox.on("hit", function() for _ = 1, 2000 do end end)`)).play(`
		"type":"hit","actor":"ada","target":"r" => script_limit ~ b/scripts/main.lua:2: ~ by the setting script_steps; here the pack a took 9`)
}

func TestRoles(t *testing.T) {
	start(t, script(`sandbox.request("ban", { role = "warden", handle = function(ctx) return ctx.has_role("ada", "warden") end })`)).play(`
		"type":"ban" ~ "output":false
		"type":"ban","actor":"ada" => no_role
		"type":"ban","ACTOR":"ada" => no_role
		"type":"ban","actor":5 => no_role
		"type":"grant","target":"ada","role":"warden"
		"type":"ban","actor":"ada" ~ "output":true
		"type":"revoke","target":"ada","role":"warden"
		"type":"ban","actor":"ada" => no_role`)
}
