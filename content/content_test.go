package content_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
)

// load returns the pack's rules. A warning fails the test as an error does.
func load(t *testing.T) *engine.GameRules {
	t.Helper()
	source, problems := loader.Read(content.FS, "content", "content")
	require.Empty(t, problems)
	require.Equal(t, content.Name, source.Name)
	set, problems := loader.Build([]*loader.Source{source}, nil)
	require.Empty(t, problems)
	return set.Rules
}

func allItems(rules *engine.GameRules) []engine.Item {
	return rules.Items(func(engine.Item) bool { return true })
}

func TestEverythingHasANameAndALookOfItsOwn(t *testing.T) {
	rules := load(t)
	owners := map[string]string{"@": "players", ".": "empty cells"}
	check := func(id, name string, look engine.Look) {
		assert.NotEqual(t, id, name, "no name")
		assert.Regexp(t, `^[!-~]$`, look.Glyph, id)
		assert.Regexp(t, `^#[0-9a-f]{6}$`, look.Color, id)
		for _, mark := range []string{look.Glyph, look.Color} {
			assert.Empty(t, owners[mark], "%s shares %s", id, mark)
			owners[mark] = id
		}
	}
	for _, item := range allItems(rules) {
		check(item.ID(), item.Name(), item.Look())
	}
	for _, mob := range rules.MobTemplates() {
		check(mob.ID(), mob.Name(), mob.Look())
	}
}

func TestEveryKindOfItemIsShown(t *testing.T) {
	items := allItems(load(t))
	var kinds []string
	for _, item := range items {
		kinds = append(kinds, item.Kind().String())
	}
	assert.Subset(t, kinds, engine.ItemKindNames())
}

func TestEveryMaterialIsAnIngredient(t *testing.T) {
	rules := load(t)
	assert.Subset(t, rules.Materials(), rules.Items(func(item engine.Item) bool { return item.Kind() == engine.KindMaterial }))
}

func TestEveryEffectIsOnAnItem(t *testing.T) {
	rules := load(t)
	used := map[string]bool{}
	for _, item := range allItems(rules) {
		for _, effect := range item.Effects() {
			used[effect.Effect.ID()] = true
		}
	}
	for _, effect := range rules.Effects() {
		assert.True(t, used[effect.ID()], effect.ID())
	}
}

func TestLuaEffects(t *testing.T) {
	rules := load(t)
	with := func(id string, value float64) engine.Modifier {
		effect, ok := rules.Effect(id)
		require.True(t, ok, id)
		return engine.Modifier{Effect: effect, Value: value}
	}
	for name, c := range map[string]struct {
		effects         []engine.Modifier
		attack, defense int
		regeneration    float64
	}{
		"increase_damage":     {[]engine.Modifier{with("increase_damage", 2)}, 8, 5, 0.25},
		"scale_defense":       {[]engine.Modifier{with("scale_defense", 1.5)}, 6, 7, 0.25},
		"berserk":             {[]engine.Modifier{with("berserk", 1)}, 11, 0, 0.25},
		"poison":              {[]engine.Modifier{with("poison", 1)}, 6, 5, -0.75},
		"cure after poison":   {[]engine.Modifier{with("poison", 1), with("cure", 1)}, 6, 5, 0},
		"poison after a cure": {[]engine.Modifier{with("cure", 1), with("poison", 1)}, 6, 5, -0.75},
	} {
		got, err := engine.EntityStats{Attack: 6, Defense: 5, MaxHP: 20, Regeneration: 0.25}.Apply(c.effects...)
		require.NoError(t, err, name)
		assert.Equal(t, engine.EntityStats{Attack: c.attack, Defense: c.defense, MaxHP: 20, Regeneration: c.regeneration}, got, name)
	}
}

// A kit is what a player brings to a fight.
type kit struct {
	weapon, armor string
	potions       []string
}

func TestEachMobCallsForTheNextKit(t *testing.T) {
	rules := load(t)
	ladder := []struct {
		mob string
		kit kit
	}{
		{"slime", kit{}},
		{"zombie", kit{"stone_sword", "wood_armor", nil}},
		{"spider", kit{"copper_sword", "copper_armor", nil}},
		{"skeleton", kit{"iron_sword", "iron_armor", nil}},
		{"golem", kit{"iron_sword", "iron_armor", []string{"ironskin_potion"}}},
		{"wyrm", kit{"crystal_sword", "crystal_armor", []string{"ironskin_potion", "rage_potion"}}},
	}
	require.Len(t, rules.MobTemplates(), len(ladder))
	for i, rung := range ladder {
		assert.True(t, winsDuel(t, rules, rung.kit, rung.mob), "%v loses to the %s", rung.kit, rung.mob)
		if i > 0 {
			assert.False(t, winsDuel(t, rules, ladder[i-1].kit, rung.mob), "the %s needs no better kit", rung.mob)
		}
	}
}

// winsDuel reports whether a player who strikes first survives trading blows with a mob.
func winsDuel(t *testing.T, rules *engine.GameRules, k kit, mob string) bool {
	t.Helper()
	world, err := engine.NewWorld(rules, engine.Layout{Width: 1, Height: 1, Mobs: []engine.Spawn{{Mob: mob, ID: "foe"}}})
	require.NoError(t, err)
	died := false
	play := func(request engine.Request) {
		world = world.Submit(engine.Origin{}, request, func(result engine.Result) {
			require.Nil(t, result.Rejection)
			died = died || result.FollowUp
		})
	}
	var potions []engine.StackSpec
	for _, potion := range k.potions {
		potions = append(potions, engine.StackOf(potion, 1))
	}
	play(engine.Join{Actor: "ada", Weapon: engine.Some(k.weapon), Armor: engine.Some(k.armor), Inventory: engine.Some(potions)})
	for slot := range potions {
		play(engine.Loot{Actor: "ada", Container: engine.InventorySlots, Index: slot})
		play(engine.Consume{Actor: "ada"})
	}
	for blow := (engine.Hit{Actor: "ada", Target: "foe"}); !died; blow.Actor, blow.Target = blow.Target, blow.Actor {
		play(blow)
	}
	_, survived := world.Entity("foe")
	return !survived
}
