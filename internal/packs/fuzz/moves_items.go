package fuzz

import (
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// rejoin hands things to a player as an operator can: they leave, and join with those fields.
func (g *game) rejoin(player string, with func(join engine.Table) engine.Table) bool {
	join := with(requestBy(player, "join"))
	if _, in := g.at.world.Player(player); in {
		g.send(requestBy(player, "leave"))
	}
	if g.send(join) {
		return true
	}
	g.send(requestBy(player, "join"))
	return false
}

func (g *game) stack(id string, count int) engine.Table {
	item, _ := g.rules.Item(id)
	stack := engine.Table{}.With("item", engine.String(id))
	if count = min(count, item.MaxStack()); count > 1 {
		stack = stack.With("count", engine.Number(count))
	}
	return stack
}

func (g *game) someStack() engine.Table {
	return g.stack(g.item(), pick(g.dice, []int{1, 2, 5, 16, 1000}))
}

// withBelongings adds one thing to a join, or a few.
func (g *game) withBelongings(join engine.Table) engine.Table {
	actor, _ := join.Field("actor").(engine.String)
	switch roll := g.IntN(100); {
	case roll < 15 && len(g.sights) > 0:
		join = join.With("at", cellValue(g.cellWhere(pick(g.dice, g.sights), g.isFree)))
	case roll < 22:
		anywhere := engine.Cell{X: g.IntN(g.at.world.Width()), Y: g.IntN(g.at.world.Height())}
		join = join.With("at", cellValue(g.cellWhere(anywhere, g.isFree)))
	case roll < 28:
		join = join.With("at", cellValue(g.around(g.thing(string(actor)))))
	case roll < 34 || len(g.themes.all.items) == 0:
		join = join.With("hp", engine.Number(1+g.IntN(3)))
	case roll < 42: // a full bag
		join = join.With("capacity", engine.Number(1)).With("inventory", engine.NewList(g.stack(g.item(), 1000)))
	case roll < 52:
		join = join.With("cursor", g.someStack())
	case roll < 65 && len(g.rules.Weapons()) > 0:
		join = join.With("weapon", engine.String(pick(g.dice, g.rules.Weapons()).ID()))
	default:
		stacks := make([]engine.Value, 1+g.IntN(5))
		for i := range stacks {
			stacks[i] = g.someStack()
		}
		join = join.With("capacity", nil).With("inventory", engine.NewList(stacks...))
	}
	if g.chance(35) {
		return g.withBelongings(join)
	}
	return join
}

func (g *game) equip() { g.rejoin(g.actor(), g.withBelongings) }

func (g *game) hold(player string, stack engine.Table) bool {
	return g.rejoin(player, func(join engine.Table) engine.Table { return join.With("cursor", stack) })
}

func (g *game) wield(player string, weapons []engine.Item) {
	g.rejoin(player, func(join engine.Table) engine.Table {
		return join.With("weapon", engine.String(pick(g.dice, weapons).ID()))
	})
}

// tryItem hands a player an item, and does with it what its kind is for.
func (g *game) tryItem() {
	player := g.player()
	item, _ := g.rules.Item(g.item())
	if !g.hold(player, g.stack(item.ID(), pick(g.dice, []int{1, 4, 64}))) {
		return
	}
	switch kind := item.Kind(); {
	case g.chance(15):
		g.useOrPutAway(player)
	case kind.IsPlaceable():
		g.build(player)
	case kind == engine.KindConsumable:
		g.send(requestBy(player, "consume"))
	case kind.IsGear() && g.chance(60):
		g.send(requestBy(player, "loot").With("container", engine.String("cursor")).With("to", engine.String("worn")))
	default:
		g.useOrPutAway(player)
	}
}

// build places a block, or a row or a column of them, and may then do something to the first.
func (g *game) build(player string) {
	first := g.site(player)
	way := g.beside(engine.Cell{})
	for i := range pick(g.dice, []int{1, 1, 2, 3, 4}) {
		cell := engine.Cell{X: first.X + i*way.X, Y: first.Y + i*way.Y}
		if !g.send(requestBy(player, "place").With("at", cellValue(cell))) {
			break
		}
	}
	if g.chance(60) {
		g.touchAt(g.player(), first)
	}
}

func (g *game) useOrPutAway(player string) {
	use := requestBy(player, "use")
	switch roll := g.IntN(100); {
	case roll < 15:
		g.send(use)
	case roll < 45:
		g.send(use.With("at", g.position(player)))
	case roll < 60:
		g.send(use.With("target", engine.String(g.entityNear(player))))
	case roll < 75:
		g.send(requestBy(player, "drop").With("at", cellValue(g.around(g.cellOf(player)))))
	default:
		g.send(requestBy(player, "store").With("container", engine.String(g.container(player))))
	}
}

func (g *game) touch() {
	player := g.player()
	g.touchAt(player, g.thing(player))
}

// touchAt does something to the block in a cell.
func (g *game) touchAt(player string, cell engine.Cell) {
	chest, isChest := g.at.world.ChestAt(cell)
	block, _ := g.at.world.Block(cell)
	switch roll := g.IntN(100); {
	case isChest && roll < 45:
		g.stock(player, chest.ID, block.Sections())
	case isChest && roll < 60:
		g.send(requestBy(player, "loot").With("container", engine.String(chest.ID)).With("all", engine.Bool(true)))
	case g.hasBlock(cell) && block.Interactive() && roll < 80:
		g.send(requestBy(player, "interact").With("at", cellValue(cell)))
		if len(g.offers) > 0 {
			g.press()
		}
	case roll%4 == 0:
		g.send(requestBy(player, "pick_up").With("all", engine.Bool(true)))
	case roll%4 == 1:
		g.wait()
	default:
		g.mine(player, cell)
	}
}

// stock stores something in a chest, or in each of its sections something that it accepts.
func (g *game) stock(player, chest string, sections []engine.SectionDef) {
	if len(sections) == 0 {
		sections = make([]engine.SectionDef, 1)
	}
	for _, section := range sections {
		stack := g.someStack()
		if section.Accepts != "" {
			stack = g.stack(g.matching(section.Accepts), pick(g.dice, []int{1, 3, 1000}))
		}
		if !section.TakeOnly && g.chance(90) && g.hold(player, stack) {
			g.send(requestBy(player, "store").With("container", engine.String(chest)))
		}
	}
}

// mine fetches a better tool, if the block is too hard.
func (g *game) mine(player string, cell engine.Cell) {
	dig := requestBy(player, "mine").With("at", cellValue(cell))
	if g.sendPaced(dig) || len(g.results) == 0 || g.results[0].Code() != engine.TooHard {
		return
	}
	block, _ := g.at.world.Block(cell)
	tools := slices.DeleteFunc(g.rules.Weapons(), func(tool engine.Item) bool { return tool.MiningPower() < block.Hardness() })
	if len(tools) > 0 {
		g.wield(player, tools)
		g.sendPaced(dig)
	}
}

// craft hands a player what a recipe takes, builds its station, and makes it.
func (g *game) craft() {
	recipe, known := g.rules.Recipe(g.recipe())
	if !known {
		return
	}
	player := g.player()
	var inputs []engine.Value
	for _, input := range recipe.Inputs() {
		inputs = append(inputs, g.stack(input.Item.ID(), input.Count))
	}
	tagged := recipe.TagInputs()
	for _, tag := range slices.Sorted(maps.Keys(tagged)) {
		inputs = append(inputs, g.stack(g.matching("#"+tag), tagged[tag]))
	}
	station := ""
	if block, named := recipe.Station(); named {
		station = block.ID()
	} else if tag := recipe.StationTag(); tag != "" {
		station = g.matching("#" + tag)
	}
	g.rejoin(player, func(join engine.Table) engine.Table {
		if station != "" {
			join = join.With("cursor", g.stack(station, 1))
		}
		return join.With("inventory", engine.NewList(inputs...))
	})
	if station != "" {
		g.send(requestBy(player, "place").With("at", cellValue(g.site(player))))
	}
	g.send(requestBy(player, "craft").With("recipe", engine.String(recipe.ID())).With("put_away", engine.Bool(true)))
}

// matching takes an item or a tag, and returns "" if no item has the tag.
func (g *game) matching(name string) string {
	ids, _ := g.rules.Select(name) // an error means that there are none
	return pick(g.dice, ids)
}
