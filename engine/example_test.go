package engine_test

import (
	"encoding/json"
	"fmt"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A whole small game: define the content, lay out a world, then mine, craft and fight.
func Example() {
	rules, err := engine.NewGameRules(engine.Content{
		Items: []engine.ItemDef{
			{ID: "wood", Kind: engine.KindPlaceable},
			{ID: "club", Kind: engine.KindWeapon, Damage: 5},
		},
		Recipes: []engine.RecipeDef{{ID: "club", Inputs: map[string]int{"wood": 1}, Output: "club"}},
		Mobs:    []engine.MobDef{{ID: "slime", Stats: engine.EntityStats{MaxHP: 4}}},
	})
	if err != nil {
		panic(err)
	}
	world, err := engine.NewWorld(rules, engine.Layout{
		Map:    []string{".T.."},
		Legend: map[rune]string{'T': "wood"},
		Mobs:   []engine.Spawn{{Mob: "slime", ID: "goo", At: engine.Position{X: 3}}},
	})
	if err != nil {
		panic(err)
	}

	_, results := world.
		Enqueue(engine.Join{Actor: "ada"}).
		Enqueue(engine.Craft{Actor: "ada", Recipe: "club"}).
		Enqueue(engine.Mine{Actor: "ada", At: engine.Position{X: 1}}).
		Enqueue(engine.Craft{Actor: "ada", Recipe: "club"}).
		Enqueue(engine.Store{Actor: "ada", Container: engine.WeaponSlot}).
		Enqueue(engine.Hit{Actor: "ada", Target: "goo"}).
		ProcessAll()
	for _, result := range results {
		if result.OK() {
			fmt.Println(result.Request.Type())
		} else {
			fmt.Println("rejected:", result.Rejection)
		}
	}
	// Output:
	// join
	// rejected: for club, ada's inventory needs 1 more wood
	// mine
	// craft
	// store
	// hit
	// die
}

// To undo, keep the earlier state.
func Example_undo() {
	rules, _ := engine.NewGameRules(engine.Content{})
	world, _ := engine.NewWorld(rules, engine.Layout{Width: 4, Height: 4})
	before, _ := world.Enqueue(engine.Join{Actor: "ada"}).ProcessAll()
	after, _ := before.Enqueue(engine.Move{Actor: "ada", At: engine.Position{X: 1}}).ProcessAll()

	fmt.Println(after.Players()[0].Position(), before.Players()[0].Position())
	// Output: [1, 0] [0, 0]
}

func ExampleChest_Add() {
	rules, _ := engine.NewGameRules(engine.Content{
		Items: []engine.ItemDef{{ID: "wood", Kind: engine.KindMaterial, MaxStack: engine.Some(16)}},
	})
	wood, _ := rules.Item("wood")
	ten, _ := engine.NewItemStack(wood, 10)
	fmt.Println(ten.Add(ten))

	chest, _ := engine.NewChest(1)
	chest, _ = chest.Add(ten)
	chest, rest := chest.Add(ten)
	fmt.Println(chest.Count(wood), "fit, leaving", rest)
	// Output:
	// 16 wood 4 wood
	// 16 fit, leaving 4 wood
}

func ExampleEntity_AddEffect() {
	rules, _ := engine.NewGameRules(engine.Content{
		Effects: []engine.EffectDef{{ID: "rage", Apply: engine.AddThenMultiply(map[string]float64{"attack": 1}, nil)}},
		Mobs:    []engine.MobDef{{ID: "boar", Stats: engine.EntityStats{Attack: 2, MaxHP: 8}}},
	})
	rage, _ := rules.Effect("rage")
	template, _ := rules.MobTemplate("boar")

	calm := engine.NewMob(template, "boar1", engine.Position{})
	boar, _ := calm.AddEffect(engine.TimedEffect{Modifier: engine.Modifier{Effect: rage, Value: 3}, Duration: 2})
	for range 3 {
		fmt.Println("attack", boar.Stats().Attack)
		boar, _ = boar.Tick()
	}
	// Output:
	// attack 5
	// attack 5
	// attack 2
}

func ExampleLoadWorld() {
	rules, _ := engine.NewGameRules(engine.Content{})
	world, _ := engine.NewWorld(rules, engine.Layout{Width: 4, Height: 4})
	world, _ = world.Enqueue(engine.Join{Actor: "ada"}).Enqueue(engine.Tick{}).ProcessAll()

	data, _ := json.Marshal(world)
	loaded, err := engine.LoadWorld(rules, data)
	fmt.Println(loaded.Ticks(), loaded.Hash() == world.Hash(), err)
	// Output: 1 true <nil>
}

func ExampleWorldState_Statistics() {
	rules, _ := engine.NewGameRules(engine.Content{
		Items: []engine.ItemDef{{ID: "gem", Kind: engine.KindMaterial}},
		Mobs:  []engine.MobDef{{ID: "bat", Stats: engine.EntityStats{MaxHP: 1}}},
	})
	world, _ := engine.NewWorld(rules, engine.Layout{Width: 20, Height: 1, Mobs: []engine.Spawn{
		{Mob: "bat", At: engine.Position{X: 3}},
		{Mob: "bat", At: engine.Position{X: 15}},
	}})
	world, _ = world.Enqueue(engine.Join{Actor: "ada", Cursor: engine.Some(engine.StackOf("gem", 7))}).ProcessAll()

	ada := world.Statistics(10).Players["ada"]
	fmt.Println(ada.Items, ada.MobsNearby)
	// Output: map[gem:7] map[bat:1]
}
