package games_test

// How the bot comes by things: it works back from the game's recipes to what can be mined or hunted.

import (
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

var (
	botPickaxes = []string{1: "wood_pickaxe", "stone_pickaxe", "copper_pickaxe", "iron_pickaxe"} // by mining power
	botMines    = map[string]string{
		"#log": "#log", "dirt": "dirt", "stone": "stone", "coal": "coal_ore", "copper_ore": "copper_ore",
		"iron_ore": "iron_ore", "crystal": "geode", "#seeds": "grass",
	}
	botSmelts = map[string]string{"copper_bar": "copper_ore", "iron_bar": "iron_ore", "cooked_meat": "raw_meat"}
)

// members returns the items that a tag or an ID stands for.
func (b *bot) members(name string) []string {
	tag, isTag := strings.CutPrefix(name, "#")
	if isTag {
		return b.world.Rules().Tags()[tag]
	}
	return []string{name}
}

func (b *bot) count(name string) (count int) {
	counts := b.me().ItemCounts()
	for _, id := range b.members(name) {
		count += counts[id]
	}
	return count
}

// power returns the mining power of the best pickaxe that the bot has.
func (b *bot) power() int {
	counts := b.me().ItemCounts()
	power := len(botPickaxes) - 1
	for power > 0 && counts[botPickaxes[power]] == 0 {
		power--
	}
	return power
}

func (b *bot) obtain(item string, count int) {
	for b.count(item) < count {
		b.survive()
		recipe, hasRecipe := b.world.Rules().Recipe(item)
		switch {
		case botMines[item] != "":
			b.quarry(botMines[item])
		case botSmelts[item] != "":
			b.smelt(botSmelts[item], count-b.count(item))
		case hasRecipe:
			b.craft(recipe)
		default:
			b.hunt(item)
		}
	}
}

// obtainAll goes round again if getting one thing has used up another.
func (b *bot) obtainAll(wanted map[string]int) {
	items := slices.Sorted(maps.Keys(wanted))
	for slices.ContainsFunc(items, func(item string) bool { return b.count(item) < wanted[item] }) {
		for _, item := range items {
			b.obtain(item, wanted[item])
		}
	}
}

// quarry tries to mine the nearest block of a kind, with a pickaxe to spare for when one wears out.
func (b *bot) quarry(name string) {
	blocks := b.members(name)
	block, _ := b.world.Rules().Item(blocks[0])
	if block.Hardness() > b.power() {
		b.obtain(botPickaxes[block.Hardness()], 1)
	}
	if block.Hardness() > 1 && b.count("stone") >= 3 {
		b.obtain("stone_pickaxe", 2)
		b.obtain("ladder", 16)
	}
	var target engine.Cell
	isBeside := func(c engine.Cell) bool {
		around := neighbours(c)
		for _, target = range around[:3] { // never the floor
			if slices.Contains(blocks, b.land().id(target)) {
				return true
			}
		}
		return false
	}
	isMined := b.approach(isBeside, func() bool { return b.power() < block.Hardness() }) && b.mine(target)
	if isMined && name == "#log" {
		b.send("pick_up", `"all": true`) // the rest of the tree
	}
}

func (b *bot) craft(recipe engine.Recipe) {
	wanted := map[string]int{}
	for _, input := range recipe.Inputs() {
		wanted[input.Item.ID()] = input.Count
	}
	for tag, count := range recipe.TagInputs() {
		wanted["#"+strings.TrimPrefix(tag, "#")] = count
	}
	send := func(engine.Cell) {
		b.send("craft", `"recipe": %q, "put_away": true`, recipe.ID())
		b.emptyHand()
	}
	station, needsOne := recipe.Station()
	if !needsOne {
		b.obtainAll(wanted)
		send(b.cell())
		return
	}
	wanted[station.ID()] = 1
	b.obtainAll(wanted)
	b.at(station.ID(), send)
}

func (b *bot) smelt(input string, count int) {
	const smeltTicks, perCoal, outputSlot = 60, 6, 2
	b.obtainAll(map[string]int{input: count, "coal": count/perCoal + 1, "furnace": 1})
	b.at("furnace", func(at engine.Cell) {
		furnace, _ := b.world.ChestAt(at)
		b.bring(input, furnace.ID)
		b.bring("coal", furnace.ID)
		b.linger(count * smeltTicks)
		for slot := range outputSlot + 1 {
			b.send("loot", `"container": %q, "index": %d, "to": "inventory"`, furnace.ID, slot)
		}
	})
}

const applePrice = 3

func (b *bot) buyApple() {
	b.goTo(func(c engine.Cell) bool { return b.land().id(offset(c, -1, 0)) == "stall" })
	b.sendAt("buy", offset(b.cell(), -1, 0), `, "item": "apple"`)
}

func (b *bot) sow() {
	for sown := 0; sown < 2; {
		b.obtain("#seeds", 1)
		b.goTo(func(c engine.Cell) bool { return b.land().id(c) == "" && b.land().id(offset(c, 0, 1)) == "grass" })
		if slices.ContainsFunc(b.members("#seeds"), func(seeds string) bool { return b.place(seeds, b.cell()) }) {
			sown++
		}
	}
}

// at sets up a station, works at it, and takes it along.
func (b *bot) at(station string, work func(at engine.Cell)) {
	at := b.setUp(station)
	work(at)
	b.mine(at)
}

// setUp places a block beside or above the bot.
func (b *bot) setUp(item string) engine.Cell {
	for {
		b.obtain(item, 1)
		b.settle()
		around := neighbours(b.cell())
		for _, at := range around[:3] {
			if b.place(item, at) {
				return at
			}
		}
		b.linger(10)
	}
}

// place first mines whatever is in the way.
func (b *bot) place(item string, at engine.Cell) bool {
	block, found := b.world.Block(at)
	if found && !block.Replaceable() && !b.mine(at) {
		return false
	}
	defer b.emptyHand()
	return b.bring(item, "cursor") && b.sendAt("place", at, "")
}

func (b *bot) mine(at engine.Cell) bool {
	b.makeRoom()
	return b.sendAt("mine", at, `, "best_tool": true`)
}

func (b *bot) slotOf(item string) (slot int, found bool) {
	for slot, stack := range b.me().Inventory().Stacks() {
		if stack.Item().ID() == item {
			return slot, true
		}
	}
	return 0, false
}

// bring moves the bag's first stack of an item to a container.
func (b *bot) bring(item, to string) bool {
	slot, found := b.slotOf(item)
	return found && b.send("loot", `"container": "inventory", "index": %d, "to": %q`, slot, to)
}

func (b *bot) emptyHand() {
	if !b.me().Cursor().IsEmpty() {
		b.send("store", `"container": "inventory"`)
	}
}

// makeRoom drops rubble when the bag is nearly full.
func (b *bot) makeRoom() {
	const spareSlots = 6
	free := b.me().Inventory().Capacity()
	for range b.me().Inventory().Stacks() {
		free--
	}
	if free >= spareSlots {
		return
	}
	for _, item := range slices.Concat([]string{"stone", "dirt", "coal", "gel", "venom", "sand"}, b.members("#sapling")) {
		slot, found := b.slotOf(item)
		isNeeded := botMines[item] != "" && b.count(item) <= 80
		if found && !isNeeded {
			b.send("drop", `"index": %d`, slot)
		}
	}
}
