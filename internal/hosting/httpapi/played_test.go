package httpapi_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/conformance"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/pack"
)

// mintScript makes, moves and destroys items from every sort of hook, and often fails afterwards.
const mintScript = `
sandbox.item("%s", { kind = "material", max_stack = 50, aliases = { %s } })
local coin = "%[1]s"

local function somebody(ctx)
  local players = ctx.players()
  return players[ctx.random(#players)]
end

sandbox.export("pay", function(ctx, player) ctx.give(player, coin, 2) end)
sandbox.on("mine", function(ctx, req) ctx.call("mint:pay", req.actor) end)
sandbox.on("die", function(ctx) ctx.after(2, { type = "rain" }) end)
sandbox.request("rain", function(ctx) ctx.drop({ ctx.random(ctx.width) - 1, 4 }, coin, 3) end)
sandbox.request("gift", function(ctx, req) ctx.give(req.actor, { item = "crate", slots = { { item = "crate", slots = { { item = coin } } } } }) end)
sandbox.request("tax", function(ctx, req)
  ctx.transfer(req.actor, "near", { count = 3 })
  ctx.take("near", "wood", 1)
  if ctx.random(3) == 1 then ctx.refuse("not today") end
end)
sandbox.on("tick", function(ctx)
  if ctx.tick %% 3 == 0 then ctx.give(somebody(ctx), "stone", 1) end
  if ctx.tick %% 4 == 0 then ctx.transfer("far", somebody(ctx), { count = 1 }) end
  if ctx.tick %% 5 == 0 then error("a bad day") end
end)
sandbox.install(function(ctx) ctx.drop({ 0, 0 }, coin, 7) end)`

// A played is a served world after seeded random play, with every state that it went through.
type played struct {
	*servertest.Server
	states  []engine.WorldState // by seq
	results [][]engine.Result   // by seq; none for a reload
}

// playAtRandom reloads twice, and has the server killed once, so that some inputs have no trail and some no stored one.
func playAtRandom(t *testing.T, seed uint64) *played {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, conformance.Files()))
	writeMint := func(id, aliases string) {
		testkit.Write(t, testkit.Files{
			folder + "/mint/pack.toml":        `depends = ["conformance"]`,
			folder + "/mint/scripts/main.lua": fmt.Sprintf(mintScript, id, aliases),
		})
	}
	writeMint("coin", "")
	p := &played{Server: servertest.Start(t, "--pack", folder+"/pack", "--pack", folder+"/mint", "--world", folder+"/yard.toml")}
	p.download(t)
	generator := randomplay.NewModding(seed, "mint").WithActions()
	p.play(t, generator)
	writeMint("penny", `"coin"`)
	p.OK("PUT "+world+"/packs", "")
	p.download(t)
	p.play(t, generator)
	p.Kill()
	p.Start()
	p.play(t, generator)
	writeMint("pence", `"coin", "penny"`)
	p.OK("PUT "+world+"/packs", "")
	p.download(t)
	p.play(t, generator)
	return p
}

func (p *played) last() int { return len(p.states) - 1 }

func (p *played) download(t *testing.T) {
	_, w, err := pack.ReadSave(strings.NewReader(p.OK("GET "+world+"/state", "").Body))
	require.NoError(t, err)
	p.states = append(p.states, w)
	p.results = append(p.results, nil)
}

// play runs requests here and on the server. It leaves out those that would get no seq.
func (p *played) play(t *testing.T, generator *randomplay.Generator) {
	var batch []byte
	for range 350 {
		w := p.states[p.last()]
		text := engine.AppendJSON(nil, engine.RequestTable(generator.Request(w)))
		request, err := w.Rules().ParseRequest(text)
		if _, reads := request.(engine.Inspect); err != nil || reads {
			continue
		}
		var results []engine.Result
		w = w.SubmitNow(engine.Origin{}, request, func(result engine.Result) { results = append(results, result) })
		if results[0].Code() != engine.Paused {
			p.states = append(p.states, w)
			p.results = append(p.results, results)
			batch = append(append(batch, text...), '\n')
		}
	}
	require.EqualValues(t, p.last(), seqOf(t, p.OK(post, string(batch))))
	matches(t, fmt.Sprintf(`{"results": [{"output": {"hash": %q}}]}`, p.states[p.last()].Hash()), p.OK(post, `{"type": "inspect"}`).Body)
}

// A holder is a player, a placed chest or a pile.
type holder struct {
	kind, id string
	cell     engine.Cell
}

// recount goes through every slot of a state. It also says how deep it had to go.
func recount(w engine.WorldState) (counts map[holder]map[string]int, depth int) {
	counts = map[holder]map[string]int{}
	var add func(where holder, stack engine.ItemStack, level int)
	addAll := func(where holder, chest engine.Chest, level int) {
		for _, stack := range chest.Stacks() {
			add(where, stack, level)
		}
	}
	add = func(where holder, stack engine.ItemStack, level int) {
		if stack.IsEmpty() {
			return
		}
		if counts[where] == nil {
			counts[where] = map[string]int{}
		}
		counts[where][stack.Item().ID()] += stack.Count()
		depth = max(depth, level)
		addAll(where, stack.Contents(), level+1)
	}
	for _, player := range append(w.Players(), w.AbsentPlayers()...) {
		where := holder{kind: "player", id: player.ID()}
		add(where, player.Cursor(), 0)
		for _, chest := range []engine.Chest{player.Inventory(), player.Weapon(), player.Armor(), player.Equipment()} {
			addAll(where, chest, 0)
		}
	}
	for chest := range w.Chests() {
		addAll(holder{"chest", chest.ID, chest.Cell}, chest.Contents, 0)
	}
	for pile := range w.Piles() {
		for _, stack := range pile.Stacks {
			add(holder{kind: "ground", cell: pile.Cell}, stack, 0)
		}
	}
	return counts, depth
}

func totalsOf(w engine.WorldState) map[string]int {
	totals := map[string]int{}
	counts, _ := recount(w)
	for _, items := range counts {
		for item, count := range items {
			totals[item] += count
		}
	}
	return totals
}

func decodeLines[T any](t testing.TB, text string) (values []T) {
	for line := range strings.Lines(text) {
		values = append(values, servertest.Decode[T](t, line))
	}
	return values
}
