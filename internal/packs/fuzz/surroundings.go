package fuzz

import (
	"iter"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

var playerNames = []string{"ada", "bob", "cy", "dee"}

// nearby is how far from a player a game looks for things, which is within the default reach.
const nearby = 2

// findSights returns a few cells with each kind of block, and with chests, piles and mobs.
func findSights(world engine.WorldState) (sights []engine.Cell) {
	seen := map[string]int{}
	note := func(kind string, cell engine.Cell, most int) {
		seen[kind]++
		if seen[kind] <= most {
			sights = append(sights, cell)
		}
	}
	for cell, block := range world.Blocks() {
		note("block "+block.ID(), cell, 3)
	}
	for entity := range world.Entities() {
		note("mob "+entity.Name(), entity.Position().Cell(), 3)
	}
	return sights
}

func cellValue(cell engine.Cell) engine.Table {
	return engine.NewList(engine.Number(cell.X), engine.Number(cell.Y))
}

// pickOf picks among the first values of a sequence, and reports whether there are any.
func pickOf[T any](d dice, values iter.Seq[T]) (picked T, found bool) {
	const reach = 16
	seen := 0
	for value := range values {
		seen++
		if d.IntN(seen) == 0 {
			picked = value
		}
		if seen == reach {
			break
		}
	}
	return picked, seen > 0
}

// player returns somebody who is in the world, often the one who acted last. Somebody may join for it.
func (g *game) player() string {
	last, _ := g.at.step.fields.Field("actor").(engine.String)
	if _, in := g.at.world.Player(string(last)); in && g.chance(65) {
		return string(last)
	}
	id, found := pickOf(g.dice, g.at.world.PlayerIDs())
	if !found || g.chance(15) {
		id = pick(g.dice, playerNames)
	}
	if _, in := g.at.world.Player(id); !in {
		g.send(requestBy(id, "join"))
	}
	return id
}

// actor is now and then a player who has left or has never joined, since a server lets those send requests too.
func (g *game) actor() string {
	if g.chance(10) {
		return pick(g.dice, playerNames)
	}
	return g.player()
}

// cellOf returns where an entity is, or else the spawn.
func (g *game) cellOf(id string) engine.Cell {
	if entity, in := g.at.world.Entity(id); in {
		return entity.Position().Cell()
	}
	return g.at.world.Spawn().Cell()
}

func (g *game) beside(cell engine.Cell) engine.Cell {
	side := pick(g.dice, []engine.Cell{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}})
	return engine.Cell{X: cell.X + side.X, Y: cell.Y + side.Y}
}

func (g *game) around(cell engine.Cell) engine.Cell {
	return engine.Cell{X: cell.X + g.IntN(2*nearby+1) - nearby, Y: cell.Y + g.IntN(3) - 1}
}

// cellWhere returns a cell around another that passes a test, if a few tries find one.
func (g *game) cellWhere(centre engine.Cell, wanted func(engine.Cell) bool) (cell engine.Cell) {
	for range 12 {
		cell = g.around(centre)
		if wanted(cell) {
			break
		}
	}
	return cell
}

func (g *game) hasBlock(cell engine.Cell) bool {
	_, filled := g.at.world.Block(cell)
	return filled
}

func (g *game) isFree(cell engine.Cell) bool {
	world := &g.at.world
	return cell.X >= 0 && cell.Y >= 0 && cell.X < world.Width() && cell.Y < world.Height() && !g.hasBlock(cell)
}

// site returns a cell where a player could build: beside what was last built, or else on the ground if possible.
func (g *game) site(actor string) engine.Cell {
	if focus, found := g.focus(); found && g.chance(40) {
		if cell := g.beside(focus); g.isFree(cell) {
			return cell
		}
	}
	own := g.cellOf(actor)
	grounded := g.chance(75)
	return g.cellWhere(own, func(cell engine.Cell) bool {
		return cell != own && g.isFree(cell) && (!grounded || cell.Y == own.Y || g.hasBlock(engine.Cell{X: cell.X, Y: cell.Y + 1}))
	})
}

// focus returns a cell that a recent step was about.
func (g *game) focus() (cell engine.Cell, found bool) {
	at, _ := g.recall("at").(engine.Table)
	x, hasX := at.Item(1).(engine.Number)
	y, hasY := at.Item(2).(engine.Number)
	return engine.Position{X: float64(x), Y: float64(y)}.Cell(), hasX && hasY
}

// thing returns a cell that is likely to hold a block, and one of the theme's if any is near.
func (g *game) thing(actor string) engine.Cell {
	if focus, found := g.focus(); found && g.hasBlock(focus) && g.chance(60) {
		return focus
	}
	if g.chance(30) {
		return g.cellWhere(g.cellOf(actor), g.hasBlock)
	}
	return g.cellWhere(g.cellOf(actor), func(cell engine.Cell) bool {
		block, filled := g.at.world.Block(cell)
		return filled && (block.Interactive() || block.Capacity() > 0 || slices.Contains(g.theme.items, block.ID()))
	})
}

func (g *game) position(actor string) engine.Table {
	cell := g.thing(actor)
	switch roll := g.IntN(100); {
	case roll < 3:
		cell = pick(g.dice, []engine.Cell{{X: -1, Y: -1}, {}, {X: g.at.world.Width(), Y: cell.Y}, {X: cell.X, Y: g.at.world.Height() - 1}})
	case roll < 8:
		return engine.NewList(engine.Number(cell.X)+0.5, engine.Number(cell.Y)+0.25)
	case roll < 35:
		cell = g.around(g.cellOf(actor))
	}
	return cellValue(cell)
}

// entityNear returns a mob or a player, who may be the actor.
func (g *game) entityNear(actor string) string {
	entity, found := pickOf(g.dice, g.at.world.EntitiesNear(g.cellOf(actor).Position(), 2*nearby))
	if !found || g.chance(10) {
		return pick(g.dice, playerNames)
	}
	return entity.ID()
}

func (g *game) container(actor string) string {
	if chest, found := g.at.world.ChestAt(g.thing(actor)); found && g.chance(85) {
		return chest.ID
	}
	return pick(g.dice, []string{"inventory", "inventory", "weapon", "armor", "equipment"})
}

// carriedItem returns an item that the actor has, or else one of the theme's.
func (g *game) carriedItem(actor string) string {
	if player, in := g.at.world.Player(actor); in && g.chance(50) {
		if stack, filled := player.Inventory().Slot(g.IntN(3)); filled && !stack.IsEmpty() {
			return stack.Item().ID()
		}
	}
	return g.item()
}
