package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

const (
	crowd     = 200
	heavyCost = 900_000
)

// costly returns rules whose effect "heavy" adds to max HP and says that it took so many steps, which it counts.
func costly(steps int64, bonus float64, spent *int64) *engine.GameRules {
	c := content()
	c.Fingerprint = fmt.Sprint(steps, bonus)
	c.Effects = append(c.Effects, engine.EffectDef{ID: "heavy", Apply: func(stats engine.RawStats, _ float64) (engine.RawStats, int64, error) {
		*spent += steps
		stats.MaxHP += bonus
		return stats, steps, nil
	}})
	c.Packs = []engine.PackDef{{Name: "plague"}}
	c.Requests = []engine.RequestDef{{Type: "plague", Handle: engine.Hook{Pack: "plague", Run: func(tx *engine.Tx, _ engine.Call) (engine.Value, error) {
		for id := range tx.World().PlayerIDs() {
			must(tx.Damage(id, 1000))
		}
		return nil, nil
	}}}}
	return must(engine.NewGameRules(c))
}

// burdened returns players at 25 HP of 25, each with "heavy" and with a might that ends on the first tick.
func burdened(t *testing.T, rules *engine.GameRules) engine.WorldState {
	w := must(engine.NewWorld(rules, layout(`{}`)))
	for i := range crowd {
		w = play(t, w, strings.ReplaceAll(`
			"type": "join", "actor": "ID", "cursor": {"item": "potion"}
			"type": "add_effect", "target": "ID", "effect": "heavy", "duration": "permanent"
			"type": "add_effect", "target": "ID", "effect": "might", "duration": 1
			"type": "consume", "actor": "ID"`, "ID", fmt.Sprint("p", i)))
	}
	return w
}

func assertSettles(t *testing.T, w engine.WorldState, maxHP int) {
	t.Helper()
	for range crowd / 10 {
		w, _ = submit(w, engine.Tick{})
	}
	for _, player := range w.Players() {
		require.Equal(t, engine.EntityStats{Attack: 1, MaxHP: maxHP, Speed: 1, Reach: 4}, player.Stats(), player.ID())
	}
}

func TestTicksAndDeathsApplyEffectsWithinABudget(t *testing.T) {
	for _, request := range []engine.Request{engine.Tick{}, engine.Custom{Name: "plague"}} {
		var spent int64
		w := burdened(t, costly(heavyCost, 5, &spent))
		spent = 0
		w, results := submit(w, request)
		assert.Less(t, spent, int64(32_000_000), request.Type())
		assert.Contains(t, fmt.Sprint(results[len(results)-1].Describe()), "change on a later tick")
		assertSettles(t, w, 25)
	}
}

func TestALoadUnderOtherRulesAppliesEffectsWithinABudget(t *testing.T) {
	var spent int64
	w := burdened(t, costly(1, 5, &spent))
	w = reloaded(w, costly(heavyCost, 7, &spent))
	assert.Less(t, spent, int64(42_000_000))
	for _, player := range w.Players() {
		require.Equal(t, 25, player.HP(), "no HP is lost while stats wait")
	}
	assertSettles(t, w, 27)

	costlyBefore := burdened(t, costly(heavyCost, 5, &spent))
	assertSettles(t, reloaded(costlyBefore, costly(heavyCost, 7, &spent)), 27)
}

func TestSavesChangeNothingWhileStatsAreCostlyOrOverdue(t *testing.T) {
	var spent int64
	rules := costly(heavyCost, 5, &spent)
	straight := burdened(t, rules)
	split := straight
	for _, request := range []engine.Request{engine.Tick{}, engine.Tick{}, engine.Custom{Name: "plague"}, engine.Leave{Actor: "p199"}, engine.Tick{}, engine.Join{Actor: "p199"}} {
		straight = straight.Enqueue(request)
		split = split.Enqueue(request)
		for step := 0; straight.HasRequests(); step++ {
			if step%20 == 0 {
				spent = 0
				split = reloaded(split, rules)
				require.Less(t, spent, int64(42_000_000))
			}
			straight, _ = straight.ProcessNextRequest()
			split, _ = split.ProcessNextRequest()
		}
		require.Equal(t, straight.Hash(), split.Hash())
		require.Equal(t, saved(straight), saved(split))
	}
}

func TestAnOrdinarySaveHoldsNoStats(t *testing.T) {
	text := saved(burdened(t, costly(1000, 5, new(int64))))
	assert.NotContains(t, text, "stats")
	assert.Contains(t, text, `"format":1`)
}
