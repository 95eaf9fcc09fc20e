package engine_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

// rulesWith returns the usual rules after a change to their content.
func rulesWith(change func(*engine.Content)) *engine.GameRules {
	c := content()
	change(&c)
	return must(engine.NewGameRules(c))
}

func yardUnder(under *engine.GameRules, settings string) engine.WorldState {
	return must(engine.NewWorld(under, layout(settings)))
}

func TestAStationMustBeWithinReach(t *testing.T) {
	play(t, yardUnder(rulesWith(func(c *engine.Content) { c.Recipes[0].Station = "crate" }), `{}`), `
		"type":"join","actor":"ada","reach":2,"inventory":[{"item":"wood","count":2}]
		"type":"craft","actor":"ada","recipe":"crate" => no_station
		"type":"move","actor":"ada","at":[1,0]
		"type":"craft","actor":"ada","recipe":"crate"`)
}

func TestHardBlocksNeedPowerAndGiveTheirDrops(t *testing.T) {
	hard := rulesWith(func(c *engine.Content) {
		c.Items[0].Hardness, c.Items[4].MiningPower = 2, 2
		c.Items[0].Drops = engine.Some([]engine.DropSpec{{Item: "gem", Count: engine.Some(40)}, {Item: "ring", Chance: engine.Some(0.0)}})
	})
	w := play(t, yardUnder(hard, `{}`), `
		"type":"join","actor":"bo"
		"type":"join","actor":"cy","weapon":"sword","capacity":1
		"type":"join","actor":"ada","weapon":"sword"
		"type":"mine","actor":"bo","at":[2,1] => too_hard
		"type":"mine","actor":"cy","at":[2,1] => no_room
		"type":"mine","actor":"ada","at":[2,1] ~ "event":"found"`)
	assert.Equal(t, counts{"gem": 40, "sword": 1}, found(w.Player("ada")).ItemCounts())
}

func TestMobsLeaveDropsByChance(t *testing.T) {
	w := yardUnder(rulesWith(func(c *engine.Content) {
		c.Mobs[1].Drops = []engine.DropSpec{{Item: "wood"}, {Item: "gem", Chance: engine.Some(0.25)}}
	}), `{"pause_when_empty":false}`)
	for range 400 {
		w, _ = enqueue(w, engine.Spawn{Mob: "wisp", ID: "w", At: at(4.5, 0)}, engine.Die{Target: "w"}).ProcessAll()
	}
	total := counts{}
	for _, s := range w.Ground(engine.Cell{X: 4}) {
		addStack(total, s)
	}
	assert.Equal(t, 400, total["wood"])
	assert.InDelta(t, 100, total["gem"], 30)
}

func TestPilesAreTakenFromTheTop(t *testing.T) {
	w := play(t, yard(`{}`), `
		"type":"join","actor":"ada","cursor":{"item":"gem","count":3},"inventory":[{"item":"sword"}]
		"type":"drop","actor":"ada","at":[2,1] => blocked
		"type":"drop","actor":"ada","at":[7,0] => out_of_reach
		"type":"drop","actor":"ada","at":[2,0]
		"type":"loot","actor":"ada","container":"inventory"
		"type":"drop","actor":"ada","at":[2,0]
		"type":"pick_up","actor":"ada","at":[0,0] => nothing_here`)
	w = play(t, reloaded(w, rules), `
		"type":"pick_up","actor":"ada" ~ "item":"sword"
		"type":"store","actor":"ada","container":"inventory"
		"type":"pick_up","actor":"ada" ~ "item":"gem","amount":3`)
	assert.Empty(t, slices.Collect(w.Piles()))
}

func TestPurgeKeepsTheKnownContentsOfUnknownChests(t *testing.T) {
	onlyGems := must(engine.NewGameRules(engine.Content{Items: content().Items[1:2]}))
	w := reloaded(busyYard(t), onlyGems).PurgeUnknown()
	require.True(t, w.Unknown().IsEmpty(), w.Unknown())
	assert.Equal(t, counts{"gem": 31}, census(w, ""))
	assert.Empty(t, brokenInvariants(w))
	assert.Equal(t, w.Hash(), reloaded(w, rules).Hash())
}

func TestAliasesRenameStoredItems(t *testing.T) {
	renamed := rulesWith(func(c *engine.Content) {
		c.Recipes = nil
		c.Items[0].ID, c.Items[0].Aliases = "oak", []string{"wood"}
		c.Items[1].ID, c.Items[1].Aliases = "ruby", []string{"gem"}
	})
	w := reloaded(busyYard(t), renamed)
	assert.Equal(t, counts{"crate": 2, "ruby": 31, "ring": 1, "sword": 1, "oak": 29}, census(w, ""))
}
