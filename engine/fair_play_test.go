package engine_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

const fair = `{"fair_play":true,"pause_when_empty":false}`

// openGround is a world with a row of blocks, and a target that outlasts any test.
func openGround(speed float64) engine.WorldState {
	l := engine.Layout{Map: []string{strings.Repeat(".", 400), strings.Repeat("#", 400)}, Legend: map[rune]string{'#': "wood"}, Settings: table(fair)}
	w := must(engine.NewWorld(rules, l))
	w, _ = submit(w, engine.Join{Actor: "ada", Speed: engine.Some(speed)})
	w, _ = submit(w, engine.Join{Actor: "bob", MaxHP: engine.Some(1_000_000)})
	return w
}

func stepTo(x float64) engine.Request {
	return must(rules.RequestFromTable(engine.RequestTable(engine.Move{Actor: "ada", At: at(x, 0)}).With("one_cell", engine.Bool(true))))
}

// A greedy player sends what they like, and leaves and joins in between. Over every stretch of ticks they get no more done
// than a client does whose requests are all up to three ticks late.
func TestNoBatchOutdoesAClient(t *testing.T) {
	const slack = 3
	for seed := range uint64(16) {
		random := rand.New(rand.NewPCG(seed, 0))
		speed := []float64{0.1, 0.75, 1, 1.5}[seed%4]
		w := openGround(speed)
		conduct := w.Conduct()
		type deeds struct{ distance, hits, mined float64 }
		var byTick []deeds
		for range 40 {
			var done deeds
			for range random.IntN(60) {
				ada := found(w.Player("ada"))
				x := ada.Position().X
				var results []engine.Result
				switch random.IntN(6) {
				case 0:
					w, _ = submit(w, engine.Move{Actor: "ada", At: at(x+speed*random.Float64(), 0)})
				case 1:
					w, _ = submit(w, stepTo(float64(int(x)+1)))
				case 2:
					w, _ = submit(w, engine.Leave{Actor: "bob"})
					w, _ = submit(w, engine.Join{Actor: "bob", At: engine.Some(ada.Position())})
					w, results = submit(w, engine.Hit{Actor: "ada", Target: "bob"})
					done.hits += float64(len(results[0].Events))
				case 3:
					w, results = submit(w, engine.Mine{Actor: "ada", At: at(x+float64(random.IntN(3)), 1)})
					done.mined += float64(len(results[0].Events))
				case 4:
					w, _ = submit(w, engine.Leave{Actor: "ada"})
					w, _ = submit(w, engine.Join{Actor: "ada"})
				default:
					w = reloaded(w, rules)
				}
				done.distance += found(w.Player("ada")).Position().X - x
			}
			byTick = append(byTick, done)
			w, _ = submit(w, engine.Tick{})
		}
		for first := range byTick {
			var sum deeds
			for ticks, done := range byTick[first:] {
				sum = deeds{sum.distance + done.distance, sum.hits + done.hits, sum.mined + done.mined}
				span := float64(ticks + slack)
				require.LessOrEqual(t, sum.distance, speed*span/float64(conduct.MoveTicks)+max(speed, 1)+1e-9, "seed %d", seed)
				require.LessOrEqual(t, sum.hits, span/float64(conduct.HitTicks)+1, "seed %d", seed)
				require.LessOrEqual(t, sum.mined, span/float64(conduct.MineTicks)+1, "seed %d", seed)
			}
			if first == 0 {
				require.Positive(t, sum.distance*sum.hits*sum.mined, "seed %d", seed)
			}
		}
	}
}

func TestAClientAtFullPaceIsNeverRejectedForJitter(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		speed := []float64{0.1, 0.75, 1, 1.5}[seed%4]
		w := openGround(speed)
		for step := 1.0; step < 60; step++ {
			const delay, jitter = 4, 2 // ticks; a tick's own length adds one more
			arrival := step*float64(w.Conduct().MoveTicks)/speed + delay + jitter*random.Float64()
			for float64(w.Ticks()+1) <= arrival {
				w, _ = submit(w, engine.Tick{})
			}
			var results []engine.Result
			w, results = submit(w, stepTo(step))
			require.Nil(t, results[0].Rejection, "seed %d, step %v", seed, step)
		}
	}
}

func TestNothingReachesThroughAWall(t *testing.T) {
	walled := func(settings string) engine.WorldState {
		under := rulesWith(func(c *engine.Content) { c.Recipes[0].Station = "crate" })
		return play(t, must(engine.NewWorld(under, engine.Layout{
			Map: []string{".#..", ".#.#", ".#.."}, Legend: map[rune]string{'#': "wood"}, Settings: table(settings),
			Chests: []engine.ChestSpec{{ID: "box", Item: "crate", At: at(2, 0), Slots: []engine.StackSpec{engine.StackOf("gem", 1)}}},
			Mobs:   []engine.Spawn{{Mob: "zombie", ID: "z", At: at(2, 1)}},
		})), `
			"type":"join","actor":"bob","at":[2,2],"cursor":{"item":"gem"}
			"type":"drop","actor":"bob"
			"type":"join","actor":"ada","at":[0,1],"speed":3,"inventory":[{"item":"wood","count":2}]
			"type":"join","actor":"cy","at":[0,1],"cursor":{"item":"wood"}`)
	}
	for request, code := range map[string]string{
		`"type":"hit","actor":"ada","target":"z"`:       "out_of_reach",
		`"type":"hit","actor":"z","target":"ada"`:       "out_of_reach",
		`"type":"interact","actor":"ada","target":"z"`:  "out_of_reach",
		`"type":"mine","actor":"ada","at":[3,1]`:        "out_of_reach",
		`"type":"place","actor":"cy","at":[3,2]`:        "out_of_reach",
		`"type":"drop","actor":"cy","at":[3,2]`:         "out_of_reach",
		`"type":"store","actor":"cy","container":"box"`: "out_of_reach",
		`"type":"loot","actor":"ada","container":"box"`: "out_of_reach",
		`"type":"pick_up","actor":"ada","at":[2,2]`:     "out_of_reach",
		`"type":"pick_up","actor":"ada"`:                "nothing_here",
		`"type":"pick_up","actor":"ada","all":true`:     "nothing_here",
		`"type":"craft","actor":"ada","recipe":"crate"`: "no_station",
		`"type":"move","actor":"ada","at":[2,1]`:        "blocked",
	} {
		play(t, walled(`{}`), request)
		play(t, walled(fair), request+" => "+code)
	}
	w := play(t, walled(fair), `
		"type":"mine","actor":"ada","at":[1,1]
		"type":"hit","actor":"ada","target":"z"`)
	ada := found(w.Player("ada")).Entity
	assert.True(t, w.Reaches(ada, at(3, 1)))
	assert.False(t, w.Reaches(ada, at(2, 0)))
}

func TestWhatScriptsSendUnderFairPlay(t *testing.T) {
	s := &workshop{t: t}
	s.WorldState = yardUnder(s.rules(), fair)
	s.play(`"type":"join","actor":"ada","at":[0,0]`)
	s.do(func(tx *engine.Tx) (err error) {
		for _, y := range []float64{1, 2, 3, 2, 1, 0} {
			err = tx.Enqueue(engine.Move{Actor: "ada", At: at(0, y)})
		}
		for _, actor := range []string{"z", "z", "ada", "ada"} {
			err = tx.Enqueue(engine.Hit{Actor: actor, Target: "ada"})
		}
		return err
	})
	w, results := s.ProcessAll()
	assert.Equal(t, "move move move move move move hit hit hit hit:too_fast", summary(results))
	play(t, w, `
		"type":"move","actor":"ada","at":[0,1]
		"type":"move","actor":"ada","at":[0,2]
		"type":"move","actor":"ada","at":[0,3] => too_fast ~ ada may move again in 1 tick"`)
}

func TestABuriedPlayerDoesNotComeBackBeyondTheWall(t *testing.T) {
	const script = `
		"type":"join","actor":"ada","at":[0,0],"respawn":[7,0]
		"type":"leave","actor":"ada"`
	for settings, want := range map[string]engine.Position{running: at(1, 1), fair: at(7, 0)} {
		s := &workshop{t: t}
		s.WorldState = must(engine.NewWorld(s.rules(), engine.Layout{
			Map: []string{".#......", "#......."}, Legend: map[rune]string{'#': "wood"}, Settings: table(settings),
		}))
		s.play(script)
		s.do(func(tx *engine.Tx) error { return errorOf(tx.SetBlock(at(0, 0), "wood")) })
		s.play(`"type":"join","actor":"ada"`)
		assert.Equal(t, want, found(s.Player("ada")).Position())
	}
}

func TestPlayersCanBeKeptFromHittingEachOther(t *testing.T) {
	play(t, yard(`{"hit_players":false}`), `
		"type":"join","actor":"ada"
		"type":"join","actor":"bob"
		"type":"hit","actor":"ada","target":"bob" => refused
		"type":"hit","actor":"ada","target":"z"
		"type":"hit","actor":"z","target":"bob"`)
}

func TestAPackMayHaveSettingsWithTheNamesOfConduct(t *testing.T) {
	usual := yard(`{}`).Conduct()
	for _, settings := range []string{`{"fair_play":true}`, `{"fair_play":"strict","hit_players":3,"pace_hit_ticks":0.5}`, `{"fair_plays":true}`} {
		under := rulesWith(func(c *engine.Content) { c.Settings = table(settings) })
		assert.Equal(t, usual, reloaded(yardUnder(under, settings), under).Conduct(), settings)
	}
}

func TestOnlyFairPlayLeavesAPaceInTheState(t *testing.T) {
	const script = `
		"type":"join","actor":"ada"
		"type":"hit","actor":"ada","target":"z"`
	assert.NotContains(t, saved(play(t, yard(`{}`), script)), "pace")
	w := play(t, yard(fair), script)
	assert.Equal(t, w.Hash(), reloaded(w, rules).Hash())
	assert.Equal(t, w.Bytes(), reloaded(w, rules).Bytes())
	rested := must(engine.LoadWorld(rules, []byte(strings.Replace(saved(w), `"pace":[0,10,0]`, `"pace":[0,0,0]`, 1))))
	assert.NotEqual(t, w.Hash(), rested.Hash())
}
