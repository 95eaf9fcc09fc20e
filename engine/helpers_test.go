package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

type (
	amounts = map[string]float64
	counts  = map[string]int
)

// must is for steps that only set a test up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func found[T any](value T, ok bool) T {
	if !ok {
		panic(fmt.Sprintf("no such %T", value))
	}
	return value
}

func at(x, y float64) engine.Position { return engine.Position{X: x, Y: y} }

// fragile adds 1 defense, but fails while attack is below 3: with an error, or for a value of 2 with NaN.
func fragile(stats engine.RawStats, value float64) (engine.RawStats, int64, error) {
	switch {
	case stats.Attack >= 3:
		stats.Defense++
	case value == 2:
		stats.Speed = math.NaN()
	default:
		return stats, 0, errors.New("too weak")
	}
	return stats, 0, nil
}

// sparkle heals whoever uses the item.
func sparkle(tx *engine.Tx, call engine.Call) (engine.Value, error) {
	healed, err := tx.Heal(call.Request.(engine.Use).Actor, 1)
	return engine.Number(healed), err
}

func groan(*engine.Tx, engine.Call) (engine.Value, error) { return engine.String("brains"), nil }

func content() engine.Content {
	adds := func(id, stat string) engine.EffectDef {
		return engine.EffectDef{ID: id, Apply: engine.AddThenMultiply(amounts{stat: 1}, nil)}
	}
	return engine.Content{
		Effects: []engine.EffectDef{
			adds("might", "attack"), adds("regen", "regeneration"), adds("vigor", "max_hp"),
			{ID: "fury", Apply: engine.AddThenMultiply(nil, amounts{"attack": 1.5})},
			{ID: "fragile", Apply: fragile},
		},
		Items: []engine.ItemDef{
			{ID: "wood", Kind: engine.KindPlaceable, MaxStack: engine.Some(16)},
			{ID: "gem", Kind: engine.KindMaterial, MaxStack: engine.Some(32), OnUse: engine.Hook{Run: sparkle}},
			{ID: "crate", Kind: engine.KindChest, Capacity: 3},
			{ID: "potion", Kind: engine.KindConsumable, Heal: 5, Effects: []engine.EffectSpec{{Effect: "vigor", Duration: engine.Some[engine.Duration](3)}}},
			{ID: "sword", Kind: engine.KindWeapon, Damage: 5},
			{ID: "mail", Kind: engine.KindArmor, Defense: 2, Effects: []engine.EffectSpec{{Effect: "vigor", Value: engine.Some(4.0)}}},
			{ID: "ring", Kind: engine.KindEquipment, Effects: []engine.EffectSpec{{Effect: "might"}}},
		},
		Recipes: []engine.RecipeDef{
			{ID: "crate", Inputs: counts{"wood": 2}, Output: "crate"},
			{ID: "brew", Inputs: counts{"gem": 1, "crate": 1}, Output: "potion", Count: engine.Some(2)},
		},
		Mobs: []engine.MobDef{
			{ID: "zombie", Stats: engine.EntityStats{Attack: 4, MaxHP: 10, Speed: 1, Reach: 3}, OnInteract: engine.Hook{Run: groan}},
			{ID: "wisp", Stats: engine.EntityStats{MaxHP: 3, Speed: 2, Regeneration: -0.3, Reach: 1}},
		},
	}
}

var rules = must(engine.NewGameRules(content()))

func layout(settings string) engine.Layout {
	return engine.Layout{
		Map:      []string{"........", "..#.....", ".#...#..", "......##", "########"},
		Legend:   map[rune]string{'#': "wood"},
		Chests:   []engine.ChestSpec{{ID: "box", Item: "crate", At: at(3, 0), Slots: []engine.StackSpec{engine.StackOf("gem", 30)}}},
		Mobs:     []engine.Spawn{{Mob: "zombie", ID: "z", At: at(1, 0)}},
		Settings: table(settings),
	}
}

// yard is a small world with the chest "box", the zombie "z" and no player.
func yard(settings string) engine.WorldState { return must(engine.NewWorld(rules, layout(settings))) }

func table(text string) engine.Table { return must(engine.ParseJSON([]byte(text))).(engine.Table) }

func parse(text string) engine.Request { return must(rules.ParseRequest([]byte(text))) }

func saved(w engine.WorldState) string { return string(must(w.MarshalJSON())) }

func reloaded(w engine.WorldState, under *engine.GameRules) engine.WorldState {
	return must(engine.LoadWorld(under, []byte(saved(w))))
}

func stack(item string, count int) engine.ItemStack {
	return must(rules.Stack(engine.StackOf(item, count)))
}

func modifier(effect string, value float64) engine.Modifier {
	return engine.Modifier{Effect: found(rules.Effect(effect)), Value: value}
}

func submit(w engine.WorldState, request engine.Request) (next engine.WorldState, results []engine.Result) {
	next = w.Submit(engine.Origin{}, request, func(r engine.Result) { results = append(results, r) })
	return next, results
}

// play submits each line of a script: the members of a JSON request, which must succeed unless "=>" and
// a rejection code follow. After "~" comes text that the JSON of the results must contain.
func play(t testing.TB, w engine.WorldState, script string) engine.WorldState {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		request, fragment, _ := strings.Cut(strings.TrimSpace(line), " ~ ")
		request, code, _ := strings.Cut(request, " => ")
		var results []engine.Result
		w, results = submit(w, must(w.Rules().ParseRequest([]byte("{"+request+"}"))))
		require.NotEmpty(t, results, line)
		text := string(must(json.Marshal(results)))
		require.Equal(t, engine.Code(code), results[0].Code(), "%s gave %s", line, text)
		require.Contains(t, text, fragment, line)
	}
	return w
}

// summary lists results as "type" or "type:code".
func summary(results []engine.Result) string {
	var words []string
	for _, r := range results {
		words = append(words, strings.TrimSuffix(r.Request.Type()+":"+string(r.Code()), ":"))
	}
	return strings.Join(words, " ")
}
