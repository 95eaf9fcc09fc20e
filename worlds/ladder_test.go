package worlds_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

// ladder lists the rungs in order: the station to build, the pickaxe to make, and the blocks that it opens.
var ladder = []struct {
	station, pickaxe string
	opens            []string
}{
	{"workbench", "wood_pickaxe", []string{"coal_ore", "stone"}},
	{"", "stone_pickaxe", []string{"copper_ore"}},
	{"furnace", "copper_pickaxe", []string{"iron_ore"}},
	{"anvil", "iron_pickaxe", []string{"geode"}},
}

// The engine referees: a player who starts with nothing gets every item by ordinary requests, and
// crafts every recipe twice, which is enough for two players. Seeds vary the luck of the drops.
func TestDefaultWorldSuppliesTheWholeLadder(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c := newClimber(t, open(t, engine.Some(seed)))
			assert.Equal(t, []string{"dirt", "glowcap", "grass", "leaves", "wood"}, c.mineAll(), "bare hands")
			for _, rung := range ladder {
				if rung.station != "" {
					c.build(rung.station)
				}
				c.wield(rung.pickaxe)
				assert.Equal(t, rung.opens, c.mineAll(), rung.pickaxe)
			}
			c.slayAll()
			c.lootAll()
			for _, recipe := range c.world.Rules().Recipes() {
				for c.crafted[recipe.ID()] < 2 {
					c.craft(recipe.ID())
					c.stow()
				}
			}
			assert.Empty(t, c.world.Rules().Items(func(item engine.Item) bool { return !c.held[item.ID()] }), "never held")
		})
	}
}

const climberID = "climber"

// A climber is a player who reaches the whole map and has room for all of it, so never walks.
type climber struct {
	t        *testing.T
	world    engine.WorldState
	crafted  map[string]int  // by recipe
	held     map[string]bool // items, at any time
	stations int             // built so far, along the top row
}

func newClimber(t *testing.T, world engine.WorldState) *climber {
	c := &climber{t: t, world: world, crafted: map[string]int{}, held: map[string]bool{}}
	c.must(engine.Join{Actor: climberID, Reach: engine.Some(float64(world.Width() + world.Height())), Capacity: engine.Some(128)})
	return c
}

func (c *climber) player() engine.Player {
	player, _ := c.world.Player(climberID)
	return player
}

func (c *climber) try(request engine.Request) (rejection *engine.Rejection) {
	c.world = c.world.Submit(engine.Origin{}, request, func(result engine.Result) {
		if !result.FollowUp {
			rejection = result.Rejection
		}
	})
	for item := range c.player().ItemCounts() {
		c.held[item] = true
	}
	return rejection
}

func (c *climber) must(request engine.Request) {
	c.t.Helper()
	require.Nil(c.t, c.try(request), "%s %+v", request.Type(), request)
}

func (c *climber) stow() { c.must(engine.Store{Actor: climberID, Container: engine.InventorySlots}) }

// craft leaves an item on the cursor, after crafting the ingredients that are missing.
func (c *climber) craft(id string) {
	recipe, ok := c.world.Rules().Recipe(id)
	require.True(c.t, ok, "the world has too little %s", id)
	for _, input := range recipe.Inputs() {
		for c.player().Inventory().Count(input.Item) < input.Count {
			c.craft(input.Item.ID())
			c.stow()
		}
	}
	c.must(engine.Craft{Actor: climberID, Recipe: id})
	c.crafted[id]++
}

func (c *climber) build(station string) {
	c.craft(station)
	c.must(engine.Place{Actor: climberID, At: engine.Position{X: float64(c.stations)}})
	c.stations++
}

func (c *climber) wield(weapon string) {
	c.craft(weapon)
	c.must(engine.Store{Actor: climberID, Container: engine.WeaponSlot, Index: engine.Some(0)})
	if !c.player().Cursor().IsEmpty() {
		c.stow()
	}
}

// mineAll mines every block that is soft enough, but for chests and stations, and returns their sorted IDs.
func (c *climber) mineAll() []string {
	mined := map[string]bool{}
	for cell, block := range c.world.Blocks() {
		if block.Kind() == engine.KindChest || cell.Y == 0 && cell.X < c.stations {
			continue
		}
		if rejection := c.try(engine.Mine{Actor: climberID, At: cell.Position()}); rejection == nil {
			mined[block.ID()] = true
		} else {
			require.Equal(c.t, engine.TooHard, rejection.Code, rejection.Message)
		}
	}
	return slices.Sorted(maps.Keys(mined))
}

func (c *climber) slayAll() {
	for entity := range c.world.Entities() {
		if _, isMob := entity.AsMob(); !isMob {
			continue
		}
		for alive := true; alive; _, alive = c.world.Entity(entity.ID()) {
			c.must(engine.Hit{Actor: climberID, Target: entity.ID()})
		}
		for c.try(engine.PickUp{Actor: climberID, At: engine.Some(entity.Position())}) == nil {
			c.stow()
		}
	}
}

func (c *climber) lootAll() {
	for chest := range c.world.Chests() {
		for slot := range chest.Contents.Stacks() {
			c.must(engine.Loot{Actor: climberID, Container: chest.ID, Index: slot})
			c.stow()
		}
	}
}
