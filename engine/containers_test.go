package engine_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

func TestStackCounts(t *testing.T) {
	for count, valid := range map[int]bool{-1: false, 0: true, 16: true, 17: false} {
		_, err := engine.NewItemStack(found(rules.Item("wood")), count)
		assert.Equal(t, valid, err == nil, count)
	}
	_, err := engine.NewItemStack(engine.Item{}, 0)
	assert.Error(t, err)
}

func TestStackAdd(t *testing.T) {
	for want, pair := range map[string][2]engine.ItemStack{
		"16 wood, 4 wood": {stack("wood", 10), stack("wood", 10)},
		"20 gem, nothing": {stack("gem", 10), stack("gem", 10)},
		"1 wood, 2 gem":   {stack("wood", 1), stack("gem", 2)},
		"3 gem, nothing":  {{}, stack("gem", 3)},
		"4 gem, nothing":  {stack("gem", 4), {}},
	} {
		merged, rest := pair[0].Add(pair[1])
		assert.Equal(t, want, fmt.Sprintf("%v, %v", merged, rest))
	}
}

func TestOnlyLikeThingsStack(t *testing.T) {
	c := content()
	c.Items[2].MaxStack, c.Items[6].MaxStack = engine.Some(5), engine.Some(5)
	stackable := must(engine.NewGameRules(c))
	crate, full := engine.StackSpec{Item: "crate"}, engine.StackSpec{Item: "crate", Slots: []engine.StackSpec{{Item: "gem"}}}
	ring, magic := engine.StackSpec{Item: "ring"}, engine.StackSpec{Item: "ring", Enchantments: []engine.EffectSpec{{Effect: "fury"}}}
	for i, c := range []struct {
		a, b engine.StackSpec
		want int
	}{{crate, crate, 2}, {crate, full, 1}, {full, full, 1}, {ring, magic, 1}, {magic, magic, 2}} {
		merged, _ := must(stackable.Stack(c.a)).Add(must(stackable.Stack(c.b)))
		assert.Equal(t, c.want, merged.Count(), i)
	}
}

func slotsText(chest engine.Chest) string {
	slots := make([]engine.ItemStack, chest.Capacity())
	for i := range slots {
		slots[i], _ = chest.Slot(i)
	}
	return fmt.Sprint(slots)
}

func TestChest(t *testing.T) {
	empty := must(engine.NewChest(4))
	chest, _ := empty.Swap(1, stack("wood", 14))
	chest, _ = chest.Swap(3, stack("wood", 15))
	const before = "[nothing 14 wood nothing 15 wood]"
	text := func(c engine.Chest, s engine.ItemStack) string { return slotsText(c) + " " + s.String() }
	weapons := must(engine.NewChestOf(engine.KindWeapon, 1))
	armed, _ := weapons.Add(stack("sword", 1))
	for _, c := range [][2]string{
		{"[nothing 16 wood nothing 15 wood] nothing", text(chest.Add(stack("wood", 2)))},
		{"[7 wood 16 wood nothing 16 wood] nothing", text(chest.Add(stack("wood", 10)))},
		{"[nothing 1 gem nothing 15 wood] 14 wood", text(chest.Swap(1, stack("gem", 1)))},
		{"[nothing 14 wood nothing nothing] 15 wood", text(chest.Swap(3, engine.ItemStack{}))},
		{before + " 1 gem", text(chest.Swap(4, stack("gem", 1)))},
		{before + " 1 gem", text(chest.Swap(-1, stack("gem", 1)))},
		{"[nothing] 1 gem", text(weapons.Add(stack("gem", 1)))},
		{"[nothing] 1 gem", text(weapons.Swap(0, stack("gem", 1)))},
		{"[1 sword] 1 sword", text(armed.Add(stack("sword", 1)))},
		{"[] 1 gem", text(engine.Chest{}.Add(stack("gem", 1)))},
		{before, slotsText(chest)},
	} {
		assert.Equal(t, c[0], c[1])
	}
	for index, want := range map[int]bool{-1: false, 0: false, 1: true, 4: false} {
		_, ok := chest.Slot(index)
		assert.Equal(t, want, ok, index)
	}
	wood, gem := found(rules.Item("wood")), found(rules.Item("gem"))
	assert.Equal(t, []any{true, false, 29, true, false}, []any{empty.IsEmpty(), chest.IsEmpty(), chest.Count(wood), chest.Contains(wood), chest.Contains(gem)})
}

func TestAChestTravelsWithItsContents(t *testing.T) {
	play(t, yard(`{}`), `
		"type":"join","actor":"ada","inventory":[null,{"item":"gem"}]
		"type":"mine","actor":"ada","at":[3,0]
		"type":"inspect","target":"box" => unknown_entity
		"type":"craft","actor":"ada","recipe":"brew" => missing_ingredients ~ 1 more crate
		"type":"loot","actor":"ada","container":"INVENTORY"
		"type":"place","actor":"ada","at":[0,1],"id":"weapon" => duplicate_id
		"type":"place","actor":"ada","at":[0,1] ~ {"id":"crate@0,1"}
		"type":"loot","actor":"ada","container":"crate@0,1" ~ "item":"gem","amount":30`)
}
