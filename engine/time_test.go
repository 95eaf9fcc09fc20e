package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A model is a zombie under "regen" and "vigor", worked out plainly on every tick.
type model struct {
	hp, carry int
	effects   []engine.TimedEffect
}

func (m *model) total(effect string) (sum float64) {
	for _, e := range m.effects {
		if e.Effect.ID() == effect {
			sum += e.Value
		}
	}
	return sum
}

func (m *model) capHP() {
	maxHP := max(10+int(m.total("vigor")), 1)
	m.hp = min(max(m.hp, 0), maxHP)
	if m.hp == maxHP {
		m.carry = min(m.carry, 0)
	}
}

func (m *model) add(effect engine.TimedEffect) {
	if i := slices.IndexFunc(m.effects, func(e engine.TimedEffect) bool { return e.Modifier == effect.Modifier }); i >= 0 {
		m.effects[i].Duration = max(m.effects[i].Duration, effect.Duration)
	} else {
		m.effects = append(m.effects, effect)
	}
	m.capHP()
}

func (m *model) tick() {
	m.carry += int(math.Round(m.total("regen") * 1e6))
	m.hp, m.carry = m.hp+m.carry/1e6, m.carry%1e6
	for i := range m.effects {
		m.effects[i].Duration--
	}
	m.effects = slices.DeleteFunc(m.effects, func(e engine.TimedEffect) bool { return e.Duration == 0 })
	m.capHP()
}

func TestLazyTicksAgreeWithAPlainModel(t *testing.T) {
	deaths := 0
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 0))
		w, m := yard(`{"pause_when_empty":false}`), model{hp: 10, effects: []engine.TimedEffect{}}
		w, _ = submit(w, engine.Join{Actor: "ada"})
		for i := range 150 {
			var request engine.Request = engine.Tick{}
			switch roll := random.IntN(30); {
			case roll < 4:
				effect := engine.TimedEffect{Modifier: modifier("regen", []float64{0.1, 0.333333, 0.7, 2.5, -0.5, -0.15, -1.2}[random.IntN(7)])}
				effect.Duration = engine.Duration(1 + random.IntN(25))
				if roll == 0 {
					effect.Modifier = modifier("vigor", float64(random.IntN(16)-8))
				}
				request = engine.AddEffect{Target: "z", Effect: effect.Effect.ID(), Value: engine.Some(effect.Value), Duration: effect.Duration}
				m.add(effect)
			case roll < 6:
				request = engine.Hit{Actor: "ada", Target: "z"}
				m.hp--
			default:
				m.tick()
			}
			w, _ = submit(w, request)
			z, alive := w.Entity("z")
			require.Equal(t, m.hp > 0, alive, "seed %d, step %d", seed, i)
			if !alive {
				deaths++
				break
			}
			require.Equal(t, m.hp, z.HP(), "seed %d, step %d", seed, i)
			require.True(t, slices.Equal(m.effects, z.Effects()), "seed %d, step %d", seed, i)
		}
	}
	assert.InDelta(t, 40, deaths, 35, "some die and some live")
}

func TestRegenerationCarriesFractions(t *testing.T) {
	for rate, want := range map[float64][]int{
		0.1:  {5, 5, 5, 5, 5, 5, 5, 5, 5, 6},
		-0.5: {5, 4, 4, 3},
		2.5:  {7, 10, 12, 15, 17, 20, 20},
	} {
		w, _ := submit(yard(`{}`), engine.Join{Actor: "ada", HP: engine.Some(5), Regeneration: engine.Some(rate)})
		for i, hp := range want {
			w, _ = submit(w, engine.Tick{})
			assert.Equal(t, hp, found(w.Player("ada")).HP(), "rate %v, tick %d", rate, i+1)
		}
	}
}

func TestEffectsWaitForAnAbsentPlayer(t *testing.T) {
	play(t, yard(`{"pause_when_empty":false}`), `
		"type":"join","actor":"ada"
		"type":"add_effect","target":"ada","effect":"might","duration":2
		"type":"tick"
		"type":"leave","actor":"ada"
		"type":"tick"
		"type":"tick"
		"type":"join","actor":"ada"
		"type":"inspect","target":"ada" ~ "duration":1
		"type":"tick" ~ "effect_expired"`)
}

func TestTheLastTickStillLoads(t *testing.T) {
	text := strings.Replace(saved(yard(`{"pause_when_empty":false}`)), `"tick":0`, `"tick":9007199254740991`, 1)
	w := play(t, must(engine.LoadWorld(rules, []byte(text))), `
		"type":"tick"
		"type":"tick" => bad_request ~ limit`)
	assert.EqualValues(t, engine.MaxWhole, reloaded(w, rules).Ticks())
}
