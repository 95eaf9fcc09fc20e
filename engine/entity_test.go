package engine_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

func zombie() engine.Entity {
	return engine.NewMob(found(rules.MobTemplate("zombie")), "z", at(1, 1)).Entity
}

func timed(effect string, value float64, d engine.Duration) engine.TimedEffect {
	return engine.TimedEffect{Modifier: modifier(effect, value), Duration: d}
}

func TestStatsApplyEffectsInOrder(t *testing.T) {
	might, fury := func(n float64) engine.Modifier { return modifier("might", n) }, modifier("fury", 1)
	for want, effects := range map[int][]engine.Modifier{
		3:                  nil,
		6:                  {might(1), fury},
		5:                  {fury, might(1)},
		9:                  {fury, fury, fury}, // rounded down after each
		0:                  {might(-9)},
		1:                  {might(-9), might(7)}, // raised to 0 only after the last
		engine.MaxStat - 1: {might(math.MaxFloat64), might(-1)},
	} {
		assert.Equal(t, engine.EntityStats{Attack: want, MaxHP: 1}, must(engine.EntityStats{Attack: 3}.Apply(effects...)))
	}
}

func TestDurationTick(t *testing.T) {
	for d, want := range map[engine.Duration]string{2: "1 false", 1: "0 true", engine.TillDeath: "till_death false", engine.Permanent: "permanent false"} {
		assert.Equal(t, want, fmt.Sprint(d.Tick()))
	}
}

func TestHealthAndPlace(t *testing.T) {
	z := zombie()
	for damage, want := range map[int]int{-1: 10, 4: 6, 10: 0, math.MaxInt: 0} {
		hurt, dead := z.TakeDamage(damage)
		assert.Equal(t, []any{want, want == 0}, []any{hurt.HP(), dead}, damage)
	}
	hurt, _ := z.TakeDamage(4)
	for amount, want := range map[int]int{-1: 6, 3: 9, math.MaxInt: 10} {
		assert.Equal(t, want, hurt.Heal(amount).HP(), amount)
	}
	assert.Equal(t, at(5, 6), z.MoveTo(at(5, 6)).Position())
	assert.Equal(t, at(1, 1), z.Position())

	poisoned, dead := must(z.AddEffect(timed("regen", -5, 2))).Tick()
	assert.False(t, dead)
	poisoned, dead = poisoned.Tick()
	assert.True(t, dead)
	assert.Zero(t, poisoned.Heal(5).HP())
}

func TestTheSameEffectKeepsItsPlaceAndTheLongerDuration(t *testing.T) {
	z := zombie()
	for _, effect := range []engine.TimedEffect{
		timed("might", 1, 3), timed("might", 2, engine.Permanent), timed("might", 1, engine.TillDeath),
		timed("might", 1, 9), timed("might", 2, engine.TillDeath),
	} {
		z = must(z.AddEffect(effect))
	}
	assert.True(t, slices.Equal([]engine.TimedEffect{timed("might", 1, engine.TillDeath), timed("might", 2, engine.Permanent)}, z.Effects()))
	assert.Equal(t, []int{4, 7}, []int{z.BaseStats().Attack, z.Stats().Attack})
	for _, bad := range []engine.TimedEffect{{Duration: 1}, timed("might", 1, 0), timed("might", math.NaN(), 1), timed("might", 1, engine.MaxWhole+1)} {
		_, err := z.AddEffect(bad)
		assert.Error(t, err)
	}
}

func TestRemoveEffectsSparesGearAndCutsHP(t *testing.T) {
	w := play(t, yard(`{}`), `
		"type":"join","actor":"ada","armor":"mail"
		"type":"add_effect","target":"ada","effect":"vigor","duration":5,"value":4`)
	ada := found(w.Player("ada")).Heal(99)
	plain := ada.RemoveEffects(func(engine.TimedEffect) bool { return true })
	assert.Equal(t, []int{28, 24, 24}, []int{ada.HP(), plain.HP(), plain.Stats().MaxHP})
}

func TestFailingEffects(t *testing.T) {
	const (
		strong  = `"type":"add_effect","target":"ada","effect":"might","value":5,"duration":1`
		fragile = `"type":"add_effect","target":"ada","effect":"fragile","value":VALUE,"duration":"permanent"`
	)
	for name, script := range map[string]string{
		"on add": fragile + ` => script_error ~ CAUSE`,
		"on putting gear on": `"type":"enchant","target":"ada","effect":"fragile","value":VALUE
			"type":"store","actor":"ada","container":"equipment" => script_error ~ CAUSE`,
		"on taking gear off": `"type":"store","actor":"ada","container":"inventory"
			"type":"loot","actor":"ada","container":"inventory"
			"type":"store","actor":"ada","container":"weapon"
			` + fragile + `
			"type":"loot","actor":"ada","container":"weapon" => script_error ~ CAUSE`,
		"on expiry, and on return": strong + "\n" + fragile + `
			"type":"tick" ~ CAUSE
			"type":"inspect","target":"ada" ~ "defense":0
			"type":"leave","actor":"ada"
			"type":"join","actor":"ada" ~ "event":"script_error"`,
		"on death": strong + "\n" + fragile + `
			"type":"die","target":"ada" ~ CAUSE
			"type":"inspect","target":"ada" ~ "hp":10`,
	} {
		for value, cause := range map[string]string{"1": "too weak", "2": "made speed NaN"} {
			t.Run(name+": "+cause, func(t *testing.T) {
				w := play(t, yard(`{}`), `"type":"join","actor":"ada","cursor":{"item":"ring"},"inventory":[{"item":"sword"}]`)
				w = play(t, w, strings.NewReplacer("VALUE", value, "CAUSE", cause).Replace(script))
				assert.Equal(t, found(w.Entity("ada")).Stats(), found(reloaded(w, rules).Entity("ada")).Stats())
			})
		}
	}
}
