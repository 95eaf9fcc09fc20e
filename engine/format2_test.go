package engine_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

// format2 has all the state that packs gained with its format. Once that is released it stands for the saves
// that people hold, and must never be rewritten.
const format2 = "testdata/format2.json"

var rewriteFormat2 = flag.Bool("rewrite-format2", false, "write "+format2+" anew")

// modded is the pack "mod" of that save.
func modded(c *engine.Content) {
	ring := engine.Hook{Pack: "mod", Run: note("rang")}
	c.Items = append(c.Items,
		engine.ItemDef{ID: "wheat", Kind: engine.KindPlaceable, Passable: true, Timer: engine.TimerSpec{Min: 2, Max: 2}, OnTimer: ring},
		engine.ItemDef{ID: "oven", Kind: engine.KindChest, Sections: []engine.SectionDef{{Name: "fuel", Size: 1, Accepts: "wood"}, {Name: "out", Size: 1, TakeOnly: true}}})
	c.Mobs = append(c.Mobs, engine.MobDef{ID: "hen", Stats: engine.EntityStats{MaxHP: 3}, Timer: engine.TimerSpec{Min: 3, Max: 3}, OnTimer: ring})
	c.Stats = []engine.StatDef{{ID: "luck", Base: 2}, {ID: "mana", Max: engine.Some(10), Regeneration: 0.25}}
	c.Packs[0].Install = []engine.HookFunc{note("installed")}
}

// lost is a pack that was taken away before the save.
func lost(c *engine.Content) {
	c.Packs = append(c.Packs, engine.PackDef{Name: "lost", Install: []engine.HookFunc{note("installed")}})
	c.Stats = append(c.Stats, engine.StatDef{ID: "faith", Max: engine.Some(3)})
	c.Effects = append(c.Effects, engine.EffectDef{ID: "halo", ApplyAll: engine.AddThenMultiplyAll(amounts{"max_hp": 5, "max_mana": 5}, nil)})
}

func moddedYard(t testing.TB) engine.WorldState {
	s := newWorkshop(t, modded, lost)
	s.play(`
		"type":"join","actor":"bob"
		"type":"leave","actor":"bob"
		"type":"join","actor":"ada","cursor":{"item":"sword","label":"Sting","bar":0.5,"data":{"mod":{"kills":2},"lost":{"curse":true}}}
		"type":"add_effect","target":"ada","effect":"halo","duration":"permanent"
		"type":"grant","target":"bob","role":"mayor"
		"type":"spawn","mob":"hen","id":"hen","at":[6,0]`)
	s.do(func(tx *engine.Tx) error {
		sting := engine.Reader{Pack: "mod"}.Stack(must(tx.Slot(engine.Container{ID: "ada", Section: engine.CursorSlot}, 0)))
		must(tx.SetBlock(at(0, 0), "wheat"))
		must(tx.GiveTo(engine.Container{ID: must(tx.SetBlock(at(5, 0), "oven")), Section: "out"}, engine.StackSpec{Item: "gem", Label: "hot"}))
		must(tx.GiveTo(engine.Container{Pile: engine.Some(at(0, 1))}, engine.StackSpec{Item: "ring", Bar: engine.Some(0.0)}))
		must(tx.Heal("ada", 4))
		must(tx.Adjust("ada", "mana", 2))
		must(tx.Spend("bob", "mana", 3.5))
		for _, owner := range []engine.Owner{found(tx.OwnerAt(at(0, 0))), found(tx.OwnerByID("hen")), found(tx.OwnerByID("bob"))} {
			require.NoError(t, tx.SetDataOf(owner, table(`{"age":1}`).Set(engine.Number(7), engine.Bool(true))))
		}
		require.NoError(t, tx.SetData(tx.Data().With("kept", sting)))
		return tx.AfterNamed(2, engine.Say{Actor: "ada", Text: "dawn"}, "alarm")
	})
	s.play(`"type":"tick"`)
	s.reload(modded)
	s.do(func(tx *engine.Tx) error {
		return errorOf(tx.DamageBy("z", 10, engine.Agent{By: "ada", Cause: "fire"}))
	})
	return s.Enqueue(engine.Join{Actor: "eve", Cursor: engine.Some(engine.StackSpec{Item: "gem", Data: table(`{"mod":{"gift":true}}`)})})
}

func TestFormat2OpensWholeAndPlaysOn(t *testing.T) {
	if *rewriteFormat2 {
		require.NoError(t, os.WriteFile(format2, []byte(saved(moddedYard(t))+"\n"), 0o644))
	}
	text := strings.TrimSpace(string(must(os.ReadFile(format2))))
	s := newWorkshop(t, modded)
	s.WorldState = must(engine.LoadWorld(s.Rules(), []byte(text)))
	assert.Equal(t, text, saved(s.WorldState))
	assert.Equal(t, "bdf7aa3e8fc2504b977b111eb764bf8c", s.Hash())
	assert.Equal(t, engine.Unknown{Items: counts{}, Mobs: counts{}, Effects: counts{"halo": 1}, Packs: counts{"lost": 3}, Gauges: counts{"faith": 2}}, s.Unknown())

	s.reload(modded, lost)
	s.play(`
		"type":"inspect","target":"ada" ~ "by":"ada","cause":"fire"
		"type":"inspect","target":"ada" ~ "gauges":{"faith":3,"mana":12},"hp":24
		"type":"inspect","target":"eve" ~ "data":{"mod":{"gift":true}}
		"type":"inspect","target":"oven@5,0" ~ "slots":[null,{"count":1,"item":"gem","label":"hot"}]
		"type":"inspect","at":[0,0] ~ {"block":"wheat","data":{"mod":{"7":true,"age":1}},"timer":2}
		"type":"tick" ~ "text":"dawn"
		"type":"tick"
		"type":"join","actor":"bob"
		"type":"inspect","target":"bob" ~ "roles":["mayor"]`)
	assert.Equal(t, 3, s.Data("mod").Len(), "one install, and two timers")
	kept := must(s.Rules().Stack(must(s.Rules().StackSpecOf(s.Data("mod").Field("kept").(engine.Table)))))
	assert.True(t, kept.Equal(found(s.Player("ada")).Cursor()))
	assert.Len(t, slices.Collect(s.Piles()), 1)
}

func TestDamagedSavesOfFormat2AreRefusedWithTheCause(t *testing.T) {
	w := moddedYard(t)
	for _, c := range []struct{ old, damaged, cause string }{
		{`"attached":[{"at":[0,0]`, `"attached":[{"at":[0,1]`, "holds no block"},
		{`"timer":2`, `"timer":-2`, "timer is -2"},
		{`"bar":0.5`, `"bar":1.5`, "bar is 1.5"},
		{`"lost":{"curse":true}`, `"lost":true`, "a table for each pack"},
		{`"roles":["mayor"]`, `"roles":["mayor","mayor"]`, "roles are out of order"},
		{`"roles":["mayor"]`, `"timer":3`, "a player has a timer"},
		{`"id":"faith"`, `"id":"zeal"`, "gauges are out of order"},
		{`"withheld":4000000`, `"withheld":-1`, "withheld is -1"},
		{`"cause":"engine"`, `"cause":"script"`, "killer"},
	} {
		require.Contains(t, saved(w), c.old)
		_, err := engine.LoadWorld(w.Rules(), []byte(strings.Replace(saved(w), c.old, c.damaged, 1)))
		assert.ErrorContains(t, err, c.cause, c.damaged)
	}
}
