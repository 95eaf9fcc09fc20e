package scripting_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

// sideBySide takes turns at two pieces of work, and reports the time of each and their ratio.
func sideBySide(b *testing.B, names [2]string, work [2]func()) {
	var spent [2]time.Duration
	for b.Loop() {
		for i, do := range work {
			began := time.Now()
			do()
			spent[i] += time.Since(began)
		}
	}
	for i, name := range names {
		b.ReportMetric(float64(spent[i])/float64(b.N), "ns/"+name)
	}
	b.ReportMetric(float64(spent[1])/float64(spent[0]), names[1]+"/"+names[0])
}

func startOn(b *testing.B, layout engine.Layout, pack files) *game {
	g, problems := load(b, pack)
	require.Empty(b, problems)
	var err error
	g.world, err = engine.NewWorld(g.set.Rules, layout)
	require.NoError(b, err)
	g.play(`"type":"join","actor":"ada"`)
	return g
}

// BenchmarkTimersDue ticks two worlds in which 1,000 timers are due on each tick, at random places among the others.
func BenchmarkTimersDue(b *testing.B) {
	var work [2]func()
	for i, rows := range []int{100, 1000} {
		g := startOn(b, engine.Layout{Width: 1000, Height: rows + 1}, files{
			"pack.toml": "settings = { script_load_steps = 1_000_000_000, script_load_memory = 4_000_000_000 }",
			mainFile: fmt.Sprintf(`
				sandbox.item("crop", { kind = "placeable", timer = { 1, %d }, on_timer = function() return %[1]d end })
				sandbox.on("create", function(ctx) ctx.fill({ 0, 1 }, { 999, %[1]d }, "crop") end)`, rows),
		})
		work[i] = func() { g.mustSucceed(engine.Tick{}) }
	}
	sideBySide(b, [2]string{"100k", "1M"}, work)
}

// BenchmarkPath finds a way round three walls with ctx.path, and with the same search in Lua.
func BenchmarkPath(b *testing.B) {
	g := startOn(b, engine.Layout{Width: 64, Height: 64}, script(`
		sandbox.on("create", function(ctx)
			ctx.fill({ 24, 24 }, { 24, 36 }, "wood") ctx.fill({ 30, 28 }, { 30, 42 }, "wood") ctx.fill({ 36, 22 }, { 36, 34 }, "wood")
		end)
		local dx, dy = { 0, -1, 1, 0 }, { -1, 0, 0, 1 }
		local function search(ctx, from, to, limit)
			local width, height, block, abs = ctx.width, ctx.height, ctx.block, math.abs
			local first, goal = from[2] * width + from[1], to[2] * width + to[1]
			local queue, previous, steps, at, head = { first }, { [first] = first }, { [first] = 0 }, { 0, 0 }, 1
			while queue[head] and not previous[goal] do
				local cell = queue[head]
				local cx, taken = cell % width, steps[cell] + 1
				local cy = (cell - cx) / width
				head = head + 1
				for i = 1, 4 do
					local x, y = cx + dx[i], cy + dy[i]
					local key = y * width + x
					if x >= 0 and y >= 0 and x < width and y < height and not previous[key] and taken + abs(x - to[1]) + abs(y - to[2]) <= limit then
						at[1], at[2] = x, y
						if not block(at) then previous[key], steps[key], queue[#queue + 1] = cell, taken, key end
					end
				end
			end
			local cells = {}
			while goal ~= first do
				table.insert(cells, 1, { goal % width, math.floor(goal / width) })
				goal = previous[goal]
			end
			return cells
		end
		sandbox.request("native", function(ctx) return #ctx.path({ 20, 30 }, { 42, 30 }) end)
		sandbox.request("lua", function(ctx) return #search(ctx, { 20, 30 }, { 42, 30 }, 64) end)`))
	native, lua := engine.Custom{Name: "native"}, engine.Custom{Name: "lua"}
	require.Equal(b, g.submit(native)[0].Output, g.submit(lua)[0].Output)
	sideBySide(b, [2]string{"native", "lua"}, [2]func(){func() { g.mustSucceed(native) }, func() { g.mustSucceed(lua) }})
}

func herd(b *testing.B, count int, onTick string) *game {
	return startOn(b, engine.Layout{Width: 256, Height: 256}, script(fmt.Sprintf(`
		sandbox.mob("beast", { max_hp = 5, attack = 0, defense = 0, speed = 1, reach = 1, on_tick = %s })
		sandbox.on("create", function(ctx) for i = 1, %d do ctx.spawn("beast", { ctx.random(0, 255), ctx.random(0, 255) }) end end)`, onTick, count)))
}

const wander = `function(ctx, mob)
	local to = { (mob.at[1] + ctx.random(3) - 2) % ctx.width, mob.at[2] }
	if not ctx.block(to) then ctx.teleport(mob, to) end
end`

func ticks(g *game, count int) func() {
	return func() {
		for range count {
			g.mustSucceed(engine.Tick{})
		}
	}
}

// BenchmarkHerd runs 10,000 ticks of wandering mobs that are scattered at random, in herds of two sizes.
func BenchmarkHerd(b *testing.B) {
	sideBySide(b, [2]string{"1k", "10k"}, [2]func(){ticks(herd(b, 1000, wander), 10), ticks(herd(b, 10_000, wander), 1)})
}

// BenchmarkHook is for profiles: one tick of 1,000 things that each run a script.
func BenchmarkHook(b *testing.B) {
	mills := startOn(b, engine.Layout{Width: 64, Height: 64}, script(`
		sandbox.item("mill", { kind = "placeable", timer = 1, on_timer = function(ctx, at)
			local data = ctx.data_of(at)
			data.turns = (data.turns or 0) + 1
			return 1
		end })
		sandbox.on("create", function(ctx) ctx.fill({ 0, 2 }, { 49, 21 }, "mill") end)`))
	for name, g := range map[string]*game{"idle": herd(b, 1000, "function() end"), "wander": herd(b, 1000, wander), "timer": mills} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				g.mustSucceed(engine.Tick{})
			}
		})
	}
}

// BenchmarkLuaRequest compares a built-in store with a request that gives an item and counts it, each from its JSON.
func BenchmarkLuaRequest(b *testing.B) {
	g := start(b, script(`
		sandbox.item("ore", { kind = "material", max_stack = 1000000 })
		sandbox.request("reward", { fields = { actor = "string" }, handle = function(ctx, req)
			ctx.give(req.actor, "ore")
			ctx.data.given = (ctx.data.given or 0) + 1
		end })`))
	g.play(`"type":"join","actor":"bob","cursor":{"item":"wood"},"inventory":[{"item":"ore"}]`)
	from := func(text string) func() {
		return func() {
			w := g.world
			for range 1000 {
				request, _ := g.set.Rules.ParseRequest([]byte(text))
				w = w.Submit(engine.Origin{}, request, func(r engine.Result) {
					if !r.OK() {
						b.Fatal(r.Rejection)
					}
				})
			}
		}
	}
	sideBySide(b, [2]string{"store", "lua"}, [2]func(){
		from(`{"type":"store","actor":"bob","container":"inventory","index":0}`), from(`{"type":"reward","actor":"bob"}`),
	})
}

// BenchmarkEntityRead reads the HP of a mob, and of a player with 36 full slots, 1,000 times.
func BenchmarkEntityRead(b *testing.B) {
	g := start(b, script(`
		sandbox.on("join", function(ctx, req) ctx.give(req.actor, "wood", 360) end)
		sandbox.request("read", function(ctx, req) local id = req.id for _ = 1, 1000 do local _ = ctx.entity(id).hp end end)`))
	g.play(`"type":"join","actor":"bob"`)
	read := func(id string) func() {
		return func() {
			g.mustSucceed(engine.Custom{Name: "read", Fields: engine.Table{}.With("id", engine.String(id))})
		}
	}
	sideBySide(b, [2]string{"mob", "player"}, [2]func(){read("r"), read("bob")})
}
