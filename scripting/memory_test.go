package scripting_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // what pools hold goes in the second
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestASliceThatLeavesAHookDoesNotKeepItsParent(t *testing.T) {
	for _, use := range []string{
		`ctx.data[#ctx.data + 1] = long:sub(-40)`,
		`ctx.data[long:sub(-4000)] = true`,
		`ctx.data[#ctx.data + 1] = { long:match("%d+$", -20) }`,
		`ctx.spawn("rat", { 9, 9 }, long:sub(-40))`,
		`ctx.after(100, { type = "probe", text = long:sub(-40) })`,
		`ctx.emit(long:sub(-40))`,
		`ctx.refuse(long:sub(-40), long:sub(-10))`,
		`error(long:sub(-40), 0)`,
		`return long:sub(-40)`,
	} {
		g := start(t, probe(`local long = ("x"):rep(2000000) .. req.n `+use))
		before := liveHeap()
		var results []engine.Result
		for n := range 20 {
			results = append(results, g.submit(engine.Custom{Name: "probe", Fields: engine.Table{}.With("n", engine.Number(n))})...)
		}
		require.NotContains(t, asJSON(results), "bad argument", use)
		assert.Less(t, liveHeap()-before, int64(4_000_000), use)
		runtime.KeepAlive(results)
		runtime.KeepAlive(g)
	}
}

func TestAHookThatPassesWorldMemoryIsNamedAndFailsAlone(t *testing.T) {
	g := start(t, files{"pack.toml": "settings.world_memory = 100_000", mainFile: `
		sandbox.on("tick", function(ctx) ctx.data.ticks = ctx.tick end)
		sandbox.on("tick", function(ctx) ctx.after(9, { type = "leave", actor = ("x"):rep(60000) }) end)`})
	g.submit(engine.Tick{})
	assert.Contains(t, asJSON(g.submit(engine.Tick{})),
		"a/scripts/main.lua:3: the world would pass its limit of 100000 bytes (the setting world_memory); the largest part is the timers of a")
	assert.Equal(t, engine.Number(2), g.world.Data("a").Field("ticks"))
}

func TestAReplacementOfAnOperatorsRequestStaysTheirs(t *testing.T) {
	g := start(t, script(`
		sandbox.request("spawn", function() end)
		sandbox.request("add_effect", { operator = false, handle = function() end })
		sandbox.request("move", function() end)`))
	for name, want := range map[string]bool{"spawn": true, "add_effect": false, "move": false} {
		def, _ := g.set.Rules.DescribeRequest(name)
		assert.Equal(t, want, def.Operator, name)
	}
}
