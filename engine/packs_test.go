package engine_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

const running = `{"pause_when_empty":false}`

// note returns a hook that appends a word to its pack's data.
func note(word string) engine.HookFunc {
	return func(tx *engine.Tx, _ engine.Call) (engine.Value, error) {
		return nil, tx.SetData(tx.Data().Set(engine.Number(tx.Data().Len()+1), engine.String(word)))
	}
}

// withPack returns rules with the pack "mod", whose request "go" runs handle.
func withPack(pack engine.PackDef, handle engine.HookFunc) *engine.GameRules {
	return rulesWith(func(c *engine.Content) {
		pack.Name = "mod"
		c.Packs = []engine.PackDef{pack}
		c.Requests = []engine.RequestDef{{Type: "go", Handle: engine.Hook{Pack: "mod", Run: handle}}}
	})
}

func TestMigrationsRunInOrderAndOnce(t *testing.T) {
	version := func(v string, migrations ...engine.Migration) *engine.GameRules {
		return withPack(engine.PackDef{Version: v, Create: []engine.HookFunc{note("new")}, Migrations: migrations}, note("go"))
	}
	to := func(v string) engine.Migration { return engine.Migration{Version: v, Run: note(v)} }
	old, latest := version("1.0"), version("1.10", to("1.10"), to("1.0"), to("1.2"))
	assert.Equal(t, `["new"]`, yardUnder(latest, `{}`).Data("mod").String())
	w := yardUnder(old, `{}`)
	for _, under := range []*engine.GameRules{latest, latest, old, latest, rules, latest} {
		w = reloaded(w, under)
		assert.Equal(t, `["new","1.2","1.10"]`, w.Data("mod").String())
	}
	fail := func(*engine.Tx, engine.Call) (engine.Value, error) { return nil, errors.New("no way") }
	_, err := engine.LoadWorld(version("2", engine.Migration{Version: "2", Run: fail}), []byte(saved(w)))
	assert.ErrorContains(t, err, "no way")
}

func TestAPacksCreateHooksShareOneBudget(t *testing.T) {
	spend := func(tx *engine.Tx, _ engine.Call) (engine.Value, error) {
		tx.Budget().Steps -= 600
		return nil, nil
	}
	_, err := engine.NewWorld(withPack(engine.PackDef{Create: []engine.HookFunc{spend, spend, spend}}, spend), layout(`{"script_load_steps":1000}`))
	assert.ErrorContains(t, err, "budget")
}

func TestViewsChangeNothing(t *testing.T) {
	view := func(tx *engine.Tx, call engine.Call) (engine.Value, error) {
		tx.Random()
		return engine.String("for " + call.PlayerID), tx.SetData(table(`[1]`))
	}
	w := yardUnder(withPack(engine.PackDef{View: view}, note("go")), `{}`)
	assert.Equal(t, `{"mod":"for ada"}`, must(w.View("ada")).String())
	assert.Equal(t, w.Hash(), play(t, w, `"type":"inspect","view":"bo" ~ for bo`).Hash())
	assert.Equal(t, `{}`, must(yard(`{}`).View("ada")).String())
}

func TestTimersFireInOrderAndWaitForTheirPack(t *testing.T) {
	mod := withPack(engine.PackDef{}, func(tx *engine.Tx, _ engine.Call) (engine.Value, error) {
		return nil, errors.Join(tx.After(2, engine.Die{Target: "z"}), tx.After(1, engine.Leave{Actor: "x"}), tx.After(1, engine.Consume{Actor: "x"}))
	})
	w := play(t, yardUnder(mod, running), `"type":"go"`)
	tick := func(w engine.WorldState, want string) engine.WorldState {
		w, results := submit(w, engine.Tick{})
		require.Equal(t, want, summary(results))
		return w
	}
	const first = "tick leave:unknown_entity consume:unknown_entity"
	tick(tick(reloaded(tick(w, first), mod), "tick die"), "tick")

	without := tick(tick(reloaded(w, rules), "tick"), "tick")
	assert.Equal(t, counts{"mod": 3}, without.Unknown().Packs)
	tick(reloaded(without, mod), first+" die")
	tick(reloaded(without.PurgeUnknown(), mod), "tick")
}

func TestFollowUpsShareABudgetAcrossSaves(t *testing.T) {
	mod := withPack(engine.PackDef{}, func(tx *engine.Tx, call engine.Call) (engine.Value, error) {
		return nil, tx.Enqueue(call.Request)
	})
	w := enqueue(yardUnder(mod, `{"pause_when_empty":false,"script_follow_ups":2}`), engine.Custom{Name: "go"}, engine.Custom{Name: "go"})
	end, want := w.ProcessAll()
	require.Equal(t, "go go go go go:script_limit go:script_limit", summary(want))
	for _, wanted := range want {
		var got engine.Result
		require.Equal(t, w.Hash(), reloaded(w, mod).Hash())
		w, got = reloaded(w, mod).ProcessNextRequest()
		require.Equal(t, wanted.Code(), got.Code())
	}
	assert.Equal(t, saved(end), saved(w))
}

func TestEffectsOnOneEntityShareALimit(t *testing.T) {
	slow := func(stats engine.RawStats, _ float64) (engine.RawStats, int64, error) {
		return stats, engine.MaxEffectSteps * 2 / 3, nil
	}
	play(t, yardUnder(rulesWith(func(c *engine.Content) { c.Effects[0].Apply = slow }), running), `
		"type":"add_effect","target":"z","effect":"might","duration":5
		"type":"add_effect","target":"z","effect":"might","duration":5,"value":2 => script_limit ~ together`)
}

func TestTableMeasuresFollowChanges(t *testing.T) {
	nested := table(`{"a":[[1],"xyz"],"b":[2]}`)
	assert.Equal(t, 3, nested.Depth())
	assert.Equal(t, int64(6*32+len("abxyz")), nested.Bytes())
	assert.Equal(t, 2, nested.With("a", nil).Depth())
	assert.Equal(t, table(`{"b":[2]}`).Bytes(), nested.With("a", nil).Bytes())
	assert.Equal(t, 2*(32+nested.Bytes()), engine.NewList(nested, nested).Bytes())
}

func TestLenIsABorder(t *testing.T) {
	assert.Equal(t, 3, table(`[1,2,3]`).Set(engine.Number(0), engine.Null{}).Set(engine.Number(9), engine.Null{}).Len())
	doubling := engine.Table{}.Set(engine.Number(0), engine.Null{})
	for i := range 127 { // these lead a search by doubling past every integer
		doubling = doubling.Set(engine.Number(math.Ldexp(129, i%64)*float64(1-i/64*2)), engine.Null{})
	}
	n := doubling.Len()
	assert.NotNil(t, doubling.Get(engine.Number(n)))
	assert.Nil(t, doubling.Get(engine.Number(n+1)))
}

// A hook written in Go keeps a count in its pack's data, and refuses a request.
func ExampleHook() {
	ration := func(tx *engine.Tx, _ engine.Call) (engine.Value, error) {
		joined, _ := tx.Data().Field("joined").(engine.Number)
		if joined == 1 {
			return nil, &engine.Rejection{Code: engine.Refused, Message: "the world is full"}
		}
		return nil, tx.SetData(tx.Data().With("joined", joined+1))
	}
	rules, _ := engine.NewGameRules(engine.Content{
		Packs:  []engine.PackDef{{Name: "door"}},
		Before: []engine.RequestHook{{Type: "join", Hook: engine.Hook{Pack: "door", Run: ration}}},
	})
	world, _ := engine.NewWorld(rules, engine.Layout{Width: 4, Height: 4})
	world, results := world.Enqueue(engine.Join{Actor: "ada"}).Enqueue(engine.Join{Actor: "bo"}).ProcessAll()
	fmt.Println(results[0].OK(), results[1].Rejection, world.Data("door"))
	// Output: true the world is full {"joined":1}
}
