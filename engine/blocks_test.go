package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

func TestABlockThatBecomesAChestGetsSlots(t *testing.T) {
	s := newWorkshop(t)
	s.do(func(tx *engine.Tx) error { return tx.SetDataOf(found(tx.OwnerAt(at(2, 1))), table(`{"age":3}`)) })
	hollow := func(c *engine.Content) { c.Items[0].Kind, c.Items[0].Capacity = engine.KindChest, 2 }
	s.reload(hollow)
	assert.Len(t, slices.Collect(s.Chests()), 14)
	s.play(`
		"type":"join","actor":"ada","cursor":{"item":"gem","count":5}
		"type":"store","actor":"ada","container":"wood@2,1"
		"type":"inspect","target":"wood@2,1" ~ "data":{"mod":{"age":3}}`)

	// It keeps what it holds while it is a plain block again.
	asChest := saved(s.WorldState)
	s.reload()
	s.reload(hollow)
	assert.Equal(t, asChest, saved(s.WorldState))
}

func TestABlockThatGainsATimerIsArmedOnce(t *testing.T) {
	timed := func(c *engine.Content) {
		c.Items[0].Timer, c.Items[0].OnTimer = engine.TimerSpec{Min: 2, Max: 2}, engine.Hook{Pack: "mod", Run: note("rang")}
	}
	s := newWorkshop(t)
	for range 6 {
		s.reload(timed)
		s.play(`"type":"tick"`)
	}
	assert.Equal(t, 13, s.Data("mod").Len())
}

func TestAnUnknownChestKeepsItsIDWhenItMoves(t *testing.T) {
	urn := withItems(engine.ItemDef{ID: "urn", Kind: engine.KindChest, Capacity: 1})
	s := newWorkshop(t, urn)
	s.do(func(tx *engine.Tx) error { return errorOf(tx.SetBlock(at(5, 0), "urn")) })
	s.reload()
	s.do(func(tx *engine.Tx) error { return tx.MoveBlock(at(5, 0), at(6, 0), engine.Agent{}) })
	s.reload(urn)
	assert.Equal(t, "urn@5,0", found(s.ChestAt(engine.Cell{X: 6})).ID)
}

func TestOnChangeFollowsAChestThatIsSwappedAndMoved(t *testing.T) {
	oven := func(id string) engine.ItemDef {
		return engine.ItemDef{ID: id, Kind: engine.KindChest, Capacity: 1, OnChange: engine.Hook{Pack: "mod", Run: func(tx *engine.Tx, call engine.Call) (engine.Value, error) {
			return note(fmt.Sprint(id, call.At))(tx, call)
		}}}
	}
	s := newWorkshop(t, withItems(oven("cold"), oven("lit")))
	s.do(func(tx *engine.Tx) error {
		must(tx.Give(must(tx.SetBlock(at(5, 0), "cold")), "wood", 1))
		require.NoError(t, tx.SwapBlock(at(5, 0), "lit", engine.Agent{}))
		return tx.MoveBlock(at(5, 0), at(6, 0), engine.Agent{})
	})
	assert.Equal(t, `["lit[6, 0]"]`, s.Data("mod").String())
}

func TestTimersThatABudgetLeavesUnrunComeFirst(t *testing.T) {
	costly := engine.Hook{Pack: "mod", Run: func(tx *engine.Tx, call engine.Call) (engine.Value, error) {
		tx.Budget().Steps -= 9000
		if tx.Budget().Steps < 0 {
			return nil, &engine.Rejection{Code: engine.ScriptLimit, Message: "spent"}
		}
		return note(fmt.Sprint(call.At.X))(tx, call)
	}}
	s := newWorkshop(t, withItems(engine.ItemDef{ID: "bell", Kind: engine.KindPlaceable, Passable: true, OnTimer: costly}),
		func(c *engine.Content) { c.Settings = table(`{"script_steps":10000}`) })
	s.do(func(tx *engine.Tx) error {
		must(tx.Fill(at(0, 0), at(7, 0), "bell", engine.Agent{}))
		for x, ticks := range []int64{2, 2, 1, 1, 1, 1, 1, 2} {
			require.NoError(t, tx.SetTimer(found(tx.OwnerAt(at(float64(x), 0))), ticks))
		}
		return nil
	})
	for _, want := range []string{`["2","3","4"]`, `["2","3","4","5","6","0"]`, `["2","3","4","5","6","0","1","7"]`} {
		s.play(`"type":"tick"`)
		assert.Equal(t, want, s.Data("mod").String())
	}
}

func TestACascadeThatNeverEndsIsUndoneWhole(t *testing.T) {
	again := modHook(func(tx *engine.Tx, call engine.Call) error {
		must(tx.SetBlock(call.At.Position(), ""))
		return errorOf(tx.SetBlock(call.At.Position(), "flicker"))
	})
	s := newWorkshop(t, withItems(engine.ItemDef{ID: "flicker", Kind: engine.KindPlaceable, OnAdd: again}),
		func(c *engine.Content) { c.Settings = table(`{"script_steps":100000}`) })
	before := s.Hash()
	result := s.try(func(tx *engine.Tx) error { return errorOf(tx.SetBlock(at(5, 0), "flicker")) })
	assert.Equal(t, engine.ScriptLimit, result.Code())
	assert.Equal(t, before, s.Hash())
}

func TestGuardsStandAsideWhileAWorldIsSetUp(t *testing.T) {
	build := func(word string, x float64) engine.HookFunc {
		return func(tx *engine.Tx, call engine.Call) (engine.Value, error) {
			must(tx.SetBlock(at(x, 0), "wood"))
			return note(word)(tx, call)
		}
	}
	refuse := modHook(func(*engine.Tx, engine.Call) error { return &engine.Rejection{Code: "mine", Message: "all mine"} })
	guarded := func(c *engine.Content) {
		c.Guards = []engine.Guard{{Kind: engine.GuardBlock, Hook: refuse}, {Kind: engine.GuardOpen, Hook: refuse}}
		c.Packs[0].Create = []engine.HookFunc{build("create", 5)}
	}
	updated := func(c *engine.Content) {
		c.Packs[0].Version = "2"
		c.Packs[0].Install = []engine.HookFunc{build("install", 6)}
		c.Packs[0].Migrations = []engine.Migration{{Version: "2", Run: build("migrate", 7)}}
	}
	assert.Equal(t, `["install","create"]`, newWorkshop(t, guarded, updated).Data("mod").String())

	s := newWorkshop(t, guarded)
	s.reload(guarded, updated)
	s.reload(guarded, updated)
	assert.Equal(t, `["create","migrate","install"]`, s.Data("mod").String())
	assert.Equal(t, engine.Code("mine"), s.try(func(tx *engine.Tx) error { return errorOf(tx.SetBlock(at(5, 0), "")) }).Code())
	assert.False(t, s.MaySee("ada", "box"))
}

func TestASplitWithinAChestKeepsToItsLimitOnStacks(t *testing.T) {
	const bags = engine.MaxChestStacks / engine.MaxSlots
	s := newWorkshop(t, withItems(
		engine.ItemDef{ID: "bag", Kind: engine.KindChest, Capacity: engine.MaxSlots},
		engine.ItemDef{ID: "vault", Kind: engine.KindChest, Sections: []engine.SectionDef{{Name: "bags", Size: bags}, {Name: "in", Size: 1}, {Name: "out", Size: 1}}}))
	s.do(func(tx *engine.Tx) error {
		id := must(tx.SetBlock(at(5, 0), "vault"))
		for i := range bags {
			swords := slices.Repeat([]engine.StackSpec{{Item: "sword"}}, engine.MaxSlots-2+min(i, 1))
			require.Zero(t, must(tx.GiveTo(engine.Container{ID: id}, engine.StackSpec{Item: "bag", Slots: swords})))
		}
		in, out := engine.Container{ID: id, Section: "in"}, engine.Container{ID: id, Section: "out"}
		require.Zero(t, must(tx.GiveTo(in, engine.StackOf("gem", 2))))
		assert.Zero(t, must(tx.Transfer(in, out, engine.TransferOptions{Count: engine.Some(1)})))
		assert.Equal(t, 2, must(tx.Transfer(in, out, engine.TransferOptions{})))
		return nil
	})
	s.reload()
}

func TestHPThatAPackGaveWaitsForItsReturn(t *testing.T) {
	giant := func(c *engine.Content) {
		c.Effects = append(c.Effects, engine.EffectDef{ID: "giant", Apply: engine.AddThenMultiply(amounts{"max_hp": 10, "regeneration": 0.25}, nil)})
	}
	s := newWorkshop(t, giant)
	s.play(`
		"type":"join","actor":"ada"
		"type":"add_effect","target":"ada","effect":"giant","duration":"permanent"`)
	s.do(func(tx *engine.Tx) error { return errorOf(tx.Heal("ada", 5)) })
	s.play(`"type":"tick"`)
	whole := saved(s.WorldState)
	s.reload()
	assert.Equal(t, 20, found(s.Player("ada")).HP())
	away := s.WorldState
	s.reload(giant)
	assert.Equal(t, whole, saved(s.WorldState))

	s.WorldState = away
	s.play(`"type":"hit","actor":"z","target":"ada"`)
	s.reload(giant)
	assert.Equal(t, 21, found(s.Player("ada")).HP())
}
