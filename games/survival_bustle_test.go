//go:build unix

package games_test

// The busy world that the benchmarks of survival run.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/pack"
)

const (
	bustlePlayers   = 50
	bustleCreatures = 2000
	bustleCrops     = 10000
	bustleMachines  = 500
	bustleRound     = 120 // ticks from one round of chores to the next
)

// bustleScript lays out fields and machines at the bottom of the map, and does their owners' chores. It sows more
// than bustleCrops, since some are ripe at any time.
const bustleScript = `
local FIELDS, FIELD_TOP, FIELD_WIDTH = 11, 232, 990
local FURNACES, FURNACE_ROW = 250, 222
local CHAINS, CHAIN_TOP, HOPPERS = 50, 224, 5

local function chest(ctx, x, y) return (select(2, ctx.block({ x, y }))) end

sandbox.on("create", function(ctx)
  for y = FIELD_TOP, FIELD_TOP + 2 * FIELDS - 1, 2 do
    ctx.fill({ 0, y + 1 }, { FIELD_WIDTH - 1, y + 1 }, "dirt")
    for x = 0, FIELD_WIDTH - 1 do
      ctx.set_block({ x, y }, ctx.random(2) == 1 and "wheat_seeds" or "wheat_shoots")
      ctx.set_timer({ x, y }, ctx.random(1200))
    end
  end
  for x = 1, FURNACES do ctx.set_block({ x, FURNACE_ROW }, "furnace") end
  for i = 1, CHAINS do
    ctx.fill({ 2 * i - 1, CHAIN_TOP + 1 }, { 2 * i, CHAIN_TOP + HOPPERS }, nil)
    ctx.give(ctx.set_block({ 2 * i, CHAIN_TOP }, "chest"), "stone", 64)
    ctx.set_block({ 2 * i, CHAIN_TOP + HOPPERS + 1 }, "chest")
  end
end)

sandbox.request("hopper_sites", function()
  local sites = {}
  for i = 1, CHAINS do
    for y = CHAIN_TOP + 1, CHAIN_TOP + HOPPERS do sites[#sites + 1] = { x = 2 * i, y = y } end
  end
  return sites
end)

-- A machine counts as working if it has kept its full pace since the last round.
sandbox.request("chores", function(ctx)
  local ripe = ctx.find({ 0, FIELD_TOP }, { FIELD_WIDTH, ctx.height }, "wheat_ripe")
  for _, at in ipairs(ripe) do ctx.set_block(at, "wheat_seeds") end
  local working = 0
  for x = 1, FURNACES do
    local furnace = chest(ctx, x, FURNACE_ROW)
    if ctx.take({ furnace, "output" }, "iron_bar", 2) then working = working + 1 end
    ctx.give({ furnace, "input" }, "iron_ore", 4)
    ctx.give({ furnace, "fuel" }, "coal")
  end
  for i = 1, CHAINS do
    local moved = ctx.transfer(chest(ctx, 2 * i, CHAIN_TOP + HOPPERS + 1), chest(ctx, 2 * i, CHAIN_TOP))
    if moved >= 12 then working = working + HOPPERS end
  end
  return { resown = #ripe, working = working }
end)
`

// A bustle has half of its players on the surface and half in caves, each with an equal share of the creatures around.
type bustle struct {
	b       *testing.B
	world   engine.WorldState
	random  *rand.Rand
	walkers []walker

	moves, blows, spawned int
	resown, working       int // in the last round
}

type walker struct {
	id     string
	facing int
	kinds  []string // of the creatures around
}

func newBustle(b *testing.B) *bustle {
	packs, err := pack.Load(pack.Dir("survival"), pack.FS("bustle", fstest.MapFS{
		"pack.toml":          {Data: []byte(`depends = ["survival"]`)},
		"scripts/bustle.lua": {Data: []byte(bustleScript)},
	}))
	require.NoError(b, err)
	world, err := packs.NewWorld()
	require.NoError(b, err)
	s := &bustle{b: b, world: world, random: rand.New(rand.NewPCG(1, 2))}
	for i := range bustlePlayers {
		w := walker{fmt.Sprint("player", i), 1, []string{"rabbit", "boar", "slime", "shade", "zombie"}}
		near := engine.Cell{X: 20 + 20*i, Y: 55}
		if i%2 == 1 {
			w.kinds = []string{"bat", "spider", "skeleton", "golem"}
			near.Y = 100 + s.random.IntN(80)
		}
		s.must(engine.Join{Actor: w.id, At: engine.Some(s.floorNear(near, 10)), MaxHP: engine.Some(100_000_000)})
		s.walkers = append(s.walkers, w)
	}
	s.placeHoppers()
	s.chores()
	return s
}

// placeHoppers has a player do it, because an owner's hopper must ask the guards for each item.
func (s *bustle) placeHoppers() {
	for _, site := range s.must(engine.Custom{Name: "hopper_sites"}).(engine.Table).All() {
		at := engine.Cell{X: wholeField(site, "x"), Y: wholeField(site, "y")}
		beside, hopper := offset(at, -1, 0).Position(), engine.StackOf("hopper", 1)
		s.must(engine.Join{Actor: "builder", At: engine.Some(beside), Cursor: engine.Some(hopper)})
		s.must(engine.Place{Actor: "builder", At: at.Position()})
		s.must(engine.Leave{Actor: "builder"})
	}
}

func wholeField(table engine.Value, name string) int {
	return int(table.(engine.Table).Field(name).(engine.Number))
}

// floorNear returns a random dry cell with a floor, looking ever farther until it finds one.
func (s *bustle) floorNear(near engine.Cell, radius int) engine.Position {
	land := landscape{s.world}
	for try := 0; ; try++ {
		span := radius + try/200
		c := offset(near, s.random.IntN(2*span+1)-span, s.random.IntN(2*span+1)-span)
		if !land.isWall(c) && land.id(c) != "water" && land.isWall(offset(c, 0, 1)) {
			return c.Position()
		}
	}
}

func (s *bustle) submit(request engine.Request) (own engine.Result) {
	s.world = s.world.Submit(engine.Origin{}, request, func(result engine.Result) {
		err := scriptFailure(result)
		if err != nil {
			s.b.Fatal(err)
		}
		if !result.FollowUp {
			own = result
		} else if result.OK() && result.Request.Type() == "hit" {
			s.blows++
		}
	})
	return own
}

func (s *bustle) must(request engine.Request) engine.Value {
	result := s.submit(request)
	require.Nil(s.b, result.Rejection)
	return result.Output
}

// chores sows what is ripe again, serves the machines, and replaces the creatures that have died.
func (s *bustle) chores() {
	done := s.must(engine.Custom{Name: "chores"})
	s.resown, s.working = wholeField(done, "resown"), wholeField(done, "working")
	for range bustleCreatures - s.creatures() {
		w := s.walkers[s.spawned%len(s.walkers)]
		player, _ := s.world.Entity(w.id)
		s.spawned++
		s.must(engine.Spawn{
			Mob: w.kinds[s.random.IntN(len(w.kinds))], ID: fmt.Sprint("creature", s.spawned),
			At: s.floorNear(player.Position().Cell(), 28),
		})
	}
}

func (s *bustle) creatures() (count int) {
	for entity := range s.world.Entities() {
		_, isMob := entity.AsMob()
		if isMob {
			count++
		}
	}
	return count
}

func (s *bustle) growingCrops() (count int) {
	for _, block := range s.world.Blocks() {
		if block.ID() == "wheat_seeds" || block.ID() == "wheat_shoots" {
			count++
		}
	}
	return count
}

// tick moves every other player, which is the full pace of fair play, and then lets time pass.
func (s *bustle) tick() {
	for i := int(s.world.Ticks() % 2); i < len(s.walkers); i += 2 {
		s.walk(&s.walkers[i])
	}
	s.must(engine.Tick{})
}

// walk goes ahead, hops onto a ledge, or turns round. In a pit it jumps.
func (s *bustle) walk(w *walker) {
	player, _ := s.world.Entity(w.id)
	land, here := landscape{s.world}, player.Position().Cell()
	ahead, up, back := offset(here, w.facing, 0), offset(here, 0, -1), offset(here, -w.facing, 0)
	choices := []engine.Cell{ahead, back, up, offset(here, 0, 1)}
	if land.holds(here) && !land.isWall(offset(ahead, 0, -1)) {
		choices = []engine.Cell{ahead, up, back}
	}
	choices = slices.DeleteFunc(choices, land.isWall)
	if len(choices) == 0 {
		return
	}
	if choices[0] == back {
		w.facing = -w.facing
	}
	if s.submit(engine.Move{Actor: w.id, At: choices[0].Position()}).OK() {
		s.moves++
	}
}
