package games_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/pack"
)

var botSeeds = flag.Uint64("seeds", 1, "in how many worlds the bot plays survival")

// A botQuest is a quest of the game's book, and what the bot does for it.
type botQuest struct {
	title string
	coins int
	play  func()
}

// route is the whole book. On the way the bot spends a night outside, and lets the wyrm kill it once.
func (b *bot) route() []botQuest {
	obtain := func(item string, count int) func() { return func() { b.obtain(item, count) } }
	return []botQuest{
		{"Fell a tree", 2, obtain("#log", 16)},
		{"Make wood", 2, obtain("wood", 30)},
		{"Set up a workbench", 3, func() { b.at("workbench", func(engine.Cell) {}) }},
		{"Make a pickaxe", 3, obtain("wood_pickaxe", 1)},
		{"Mine stone", 4, func() {
			b.obtain("ladder", 96)
			for range 24 {
				b.quarry("stone")
			}
		}},
		{"Arm yourself", 4, obtain("stone_sword", 1)},
		{"Go hunting", 5, func() {
			b.obtain("raw_meat", 6)
			b.obtain("bone", 1)
		}},
		{"Light a torch", 4, func() { b.setUp("torch") }},
		{"Trade at the stall", 3, b.buyApple},
		{"Sow a field", 5, b.sow},
		{"Build a furnace", 5, func() {
			b.obtain("cooked_meat", 6)
			b.spendNightOutside()
			b.obtain("cooked_meat", 10)
		}},
		{"Smelt copper", 8, obtain("copper_bar", 8)},
		{"Make a copper pickaxe", 10, func() {
			b.obtain("copper_pickaxe", 1)
			b.obtain("copper_armor", 1)
		}},
		{"Set up an anvil", 15, func() {
			b.obtain("iron_bar", 16)
			b.obtain("iron_armor", 1)
			b.obtain("iron_sword", 1)
		}},
		{"Find crystals", 25, func() {
			b.obtain("coal", 5)
			b.obtain("crystal", 15)
		}},
		{"Forge a crystal sword", 30, func() {
			b.obtain("crystal_sword", 1)
			b.obtain("crystal_armor", 1)
		}},
		{"Slay the Ember Wyrm", 100, b.slayWyrm},
	}
}

func TestSurvivalBotPlaysFromNothingToTheBoss(t *testing.T) {
	if testing.Short() {
		t.Skip("plays a whole game")
	}
	packs, err := pack.Load(pack.Dir("survival"))
	require.NoError(t, err)
	for seed := uint64(1); seed <= *botSeeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			world, err := packs.NewWorld(pack.Seed(seed))
			require.NoError(t, err)
			require.Equal(t, engine.Bool(true), world.Settings().Field("fair_play"))
			b := joinBot(t, world)
			require.Empty(t, b.me().ItemCounts())

			for _, quest := range b.route() {
				quest.play()
				t.Logf("tick %5d at %v, %2d HP, %d deaths: %s", b.world.Ticks(), b.cell(), b.me().HP(), b.deaths, quest.title)
				require.Contains(t, b.heard, fmt.Sprintf("Quest done: %s. You earn %d coins.", quest.title, quest.coins))
			}

			assert.Contains(t, b.heard, botName+" has slain the Ember Wyrm!")
			assert.Equal(t, 2, b.count("ember"))
			assert.Positive(t, b.deaths)
			assert.Positive(t, b.meals)
			due := b.bounties() - applePrice
			for _, quest := range b.route() {
				due += quest.coins
			}
			assert.Equal(t, due, b.earnings())
			t.Logf("slew %v, was hurt by %v", b.slain, b.harm)
		})
	}
}

// earnings returns what the purse has gained since the start.
func (b *bot) earnings() int {
	const start = 5
	view, err := b.world.PackView("coins", botName)
	require.NoError(b.t, err)
	return int(view.(engine.Table).Field("coins").(engine.Number)) - start
}

// bounties returns what the bot is owed for the mobs that it has slain.
func (b *bot) bounties() (coins int) {
	const hpPerCoin = 6
	for kind, count := range b.slain {
		template, _ := b.world.Rules().MobTemplate(kind)
		coins += count * (template.Stats().MaxHP / hpPerCoin)
	}
	return coins
}
