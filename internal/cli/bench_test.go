package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/dev/workload"
)

const runWorkload = "run --strict --quiet --json --pack pack --world world.toml batch.jsonl"

func enterWorkload(t testing.TB, name string, size int) (requests int) {
	testkit.Enter(t, nil)
	requests, err := workload.Write(name, size, ".")
	require.NoError(t, err)
	return requests
}

func TestEveryRequestOfAWorkloadSucceeds(t *testing.T) {
	for _, name := range workload.Names() {
		t.Run(name, func(t *testing.T) {
			size := 12
			if name == "mixed" {
				size = 1300 // two rounds
			}
			requests := enterWorkload(t, name, size)
			if lines := strings.SplitAfterN(testkit.ReadFile(t, "batch.jsonl"), "\n", 5001); len(lines) > 5000 {
				requests = 5000 // the rest of a crowd's batch repeats these
				testkit.Write(t, testkit.Files{"batch.jsonl": strings.Join(lines[:requests], "")})
			}
			testkit.Run("", runWorkload).Prints(t, fmt.Sprintf(`{"ok":%d,"rejected":0,"waiting":0}`, requests))
		})
	}
}

// measure times whole runs, from loading the packs to the summary.
func measure(b *testing.B, requests int, stdin, commandLine string) {
	b.ReportAllocs()
	for b.Loop() {
		testkit.Run(stdin, commandLine).OK(b)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*requests), "ns/request")
}

func BenchmarkWorkload(b *testing.B) {
	sizes := map[string][]int{
		"craft": {100_000}, "crowd": {1_000, 100_000}, "effect_tick": {1_000}, "mine_place": {100_000},
		"mixed": {200_000}, "startup": {10_000}, "store_loot": {200_000},
		"block_timer": {500}, "mob_idle": {500}, "mob_wander": {500},
	}
	for _, name := range workload.Names() {
		for _, size := range sizes[name] {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) { measure(b, enterWorkload(b, name, size), "", runWorkload) })
		}
	}
}

// The time for each request stays level however many wait.
func BenchmarkPausedWorld(b *testing.B) {
	testkit.EnterYard(b, nil)
	for _, size := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			measure(b, size, strings.Repeat(`{"type":"tick"}`+"\n", size), "run --quiet --pack pack --world yard.toml -")
		})
	}
}

const scriptedPack = `
sandbox.item("coin", { kind = "material", max_stack = 1000000 })
sandbox.request("nothing", function() end)
sandbox.request("earn", function(ctx, req)
  ctx.give(req.actor, "coin", 1)
  ctx.data[req.actor] = (ctx.data[req.actor] or 0) + 1
end)

local function mob(id, on_tick)
  sandbox.mob(id, { max_hp = 5, attack = 0, defense = 0, speed = 1, reach = 1, on_tick = on_tick })
end
mob("sleeper", function() end)
mob("wanderer", function(ctx, self)
  local to = { (self.at[1] + ctx.random(3)) % ctx.width, self.at[2] }
  if not ctx.block(to) then ctx.teleport(self, to) end
end)
sandbox.request("herd", function(ctx, req)
  for i = 0, 999 do ctx.spawn(req.mob, { i % 50, math.floor(i / 50) }) end
end)`

// BenchmarkScripted times requests that Lua handles, and ticks of 1,000 mobs that each have an on_tick.
func BenchmarkScripted(b *testing.B) {
	testkit.Enter(b, testkit.Files{"pack/scripts/main.lua": scriptedPack})
	for _, c := range []struct {
		name, setUp, request string
		times                int
	}{
		{"empty_request", "", `{"type":"nothing"}`, 100_000},
		{"earning_request", "", `{"type":"earn","actor":"ada"}`, 100_000},
		{"empty_on_tick", `{"type":"herd","mob":"sleeper"}`, `{"type":"tick"}`, 200},
		{"wandering_on_tick", `{"type":"herd","mob":"wanderer"}`, `{"type":"tick"}`, 200},
	} {
		b.Run(c.name, func(b *testing.B) {
			measure(b, c.times, `{"type":"join","actor":"ada"}`+c.setUp+strings.Repeat(c.request+"\n", c.times), "run --strict --quiet --pack pack -")
		})
	}
}
