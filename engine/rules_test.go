package engine_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

func TestRulesListTheirContent(t *testing.T) {
	lists := [][]engine.Item{
		rules.Items(func(item engine.Item) bool { return item.MaxStack() > 16 }), rules.Placeables(), rules.Consumables(),
		rules.Weapons(), rules.Armors(), rules.Equipment(), rules.Materials(), rules.Craftables(),
	}
	assert.Equal(t, "[[gem potion] [crate wood] [potion] [sword] [mail] [ring] [crate gem wood] [crate potion]]", fmt.Sprint(lists))
	assert.Equal(t, []string{"brew", "wisp", "fragile"}, []string{rules.Recipes()[0].ID(), rules.MobTemplates()[0].ID(), rules.Effects()[0].ID()})
}

// problemPaths lists each problem as "path code".
func problemPaths(t *testing.T, err error) (paths []string) {
	t.Helper()
	var problems engine.Problems
	require.ErrorAs(t, err, &problems)
	for _, p := range problems {
		paths = append(paths, strings.TrimSuffix(strings.Join(p.Path, ".")+" "+string(p.Code), " bad_request"))
	}
	return paths
}

func TestEachMistakeInContentIsNamedOnce(t *testing.T) {
	type spoiler = func(c *engine.Content)
	for want, spoil := range map[string]spoiler{
		"items.wood":                                 func(c *engine.Content) { c.Items = append(c.Items, c.Items[0]) },
		"effects.":                                   func(c *engine.Content) { c.Effects[3].ID = "" },
		"items.gem.kind":                             func(c *engine.Content) { c.Items[1].Kind = 99 },
		"items.gem.damage":                           func(c *engine.Content) { c.Items[1].Damage = 1 },
		"items.gem.effects":                          func(c *engine.Content) { c.Items[1].Effects = c.Items[6].Effects },
		"items.gem.glyph":                            func(c *engine.Content) { c.Items[1].Look.Glyph = "ab" },
		"items.potion.max_stack":                     func(c *engine.Content) { c.Items[3].MaxStack = engine.Some(engine.MaxStackSize + 1) },
		"items.crate.capacity":                       func(c *engine.Content) { c.Items[2].Capacity = engine.MaxSlots + 1 },
		"items.potion.effects.0.duration":            func(c *engine.Content) { c.Items[3].Effects = c.Items[6].Effects },
		"items.ring.effects":                         func(c *engine.Content) { c.Items[6].Effects = slices.Repeat(c.Items[6].Effects, 257) },
		"items.ring.effects.0.duration":              func(c *engine.Content) { c.Items[6].Effects = c.Items[3].Effects },
		"items.ring.effects.0.effect unknown_effect": func(c *engine.Content) { c.Items[6].Effects[0].Effect = "x" },
		"recipes.crate.inputs":                       func(c *engine.Content) { c.Recipes[0].Inputs = nil },
		"recipes.crate.inputs.wood":                  func(c *engine.Content) { c.Recipes[0].Inputs["wood"] = 0 },
		"recipes.crate.inputs.x unknown_item":        func(c *engine.Content) { c.Recipes[0].Inputs["x"] = 1 },
		"recipes.crate.output unknown_item":          func(c *engine.Content) { c.Recipes[0].Output = "x" },
		"recipes.crate.count":                        func(c *engine.Content) { c.Recipes[0].Count = engine.Some(2) },
		"mobs.wisp.speed":                            func(c *engine.Content) { c.Mobs[1].Stats.Speed = math.NaN() },
		"mobs.wisp.color":                            func(c *engine.Content) { c.Mobs[1].Look.Color = "red" },
		"settings.strict_movement":                   func(c *engine.Content) { c.Settings = table(`{"strict_movement":[1]}`) },
	} {
		c := content()
		spoil(&c)
		_, err := engine.NewGameRules(c)
		assert.Equal(t, []string{want}, problemPaths(t, err))
	}
}

func TestEachMistakeInALayoutIsNamedOnce(t *testing.T) {
	var deep engine.Table
	for range engine.MaxValueDepth {
		deep = engine.NewList(deep)
	}
	for want, spoil := range map[string]func(l *engine.Layout){
		"width":                         func(l *engine.Layout) { l.Width = engine.MaxMapSide + 1 },
		"map":                           func(l *engine.Layout) { l.Height = 9 },
		"map.1":                         func(l *engine.Layout) { l.Map[1] = "." },
		"map.2":                         func(l *engine.Layout) { l.Map[2] = "???....." },
		"legend.# wrong_kind":           func(l *engine.Layout) { l.Legend['#'] = "gem" },
		"spawn out_of_bounds":           func(l *engine.Layout) { l.Spawn.X = 8 },
		"chests.0.item wrong_kind":      func(l *engine.Layout) { l.Chests[0].Item = "gem" },
		"chests.0.at blocked":           func(l *engine.Layout) { l.Chests[0].At = at(2, 1) },
		"chests.0.slots":                func(l *engine.Layout) { l.Chests[0].Slots = make([]engine.StackSpec, 4) },
		"chests.0.slots.0 unknown_item": func(l *engine.Layout) { l.Chests[0].Slots[0].Item = "x" },
		"mobs.0.mob unknown_mob":        func(l *engine.Layout) { l.Mobs[0].Mob = "x" },
		"mobs.0.id duplicate_id":        func(l *engine.Layout) { l.Mobs[0].ID = "box" },
		"mobs.0.at blocked":             func(l *engine.Layout) { l.Mobs[0].At = at(3, 0) },
		"settings.strict_movment":       func(l *engine.Layout) { l.Settings = table(`{"strict_movment":true}`) },
		"settings.gravity": func(l *engine.Layout) {
			l.Settings = l.Settings.With("gravity", engine.NewList(engine.Number(math.NaN())))
		},
		"settings.deep": func(l *engine.Layout) { l.Settings = l.Settings.With("deep", deep) },
	} {
		l := layout(`{}`)
		spoil(&l)
		_, err := engine.NewWorld(rules, l)
		assert.Equal(t, []string{want}, problemPaths(t, err))
	}
}

func TestAWorldsSettingsOverrideThoseOfItsRules(t *testing.T) {
	c := content()
	c.Settings = table(`{"pause_when_empty":false,"gravity":1}`)
	w := must(engine.NewWorld(must(engine.NewGameRules(c)), layout(`{"gravity":2}`)))
	want := engine.DefaultSettings().With("gravity", engine.Number(2)).With("pause_when_empty", engine.Bool(false))
	assert.JSONEq(t, want.String(), w.Settings().String())
	assert.Equal(t, engine.Bool(false), w.Settings().Field("strict_movement"))
	assert.False(t, w.Paused())
	assert.True(t, reloaded(w, rules).Paused())
}

func TestStatistics(t *testing.T) {
	w := play(t, yard(`{}`), `
		"type":"join","actor":"bo","cursor":{"item":"gem"}
		"type":"join","actor":"ada","weapon":"sword","cursor":{"item":"gem"},"inventory":[{"item":"crate","slots":[{"item":"crate","slots":[{"item":"gem","count":4}]}]}]
		"type":"leave","actor":"bo"
		"type":"spawn","mob":"wisp","id":"on the bound","at":[4,3]
		"type":"spawn","mob":"wisp","id":"beyond","at":[4.1,3]`)
	assert.JSONEq(t, `{"materials":["crate","gem","wood"],"craftables":["crate","potion"],"players":{
		"ada":{"name":"ada","online":true,"items":{"crate":2,"gem":5,"sword":1},"mobs_nearby":{"wisp":1,"zombie":1},"metrics":{}},
		"bo":{"name":"bo","online":false,"items":{"gem":1},"mobs_nearby":{},"metrics":{}}},
		"chests":{"box":{"item":"crate","at":[3,0],"items":{"gem":30}}},"ground":{},"totals":{"crate":2,"gem":36,"sword":1},"metrics":{}}`, string(must(json.Marshal(w.Statistics(5)))))
}
