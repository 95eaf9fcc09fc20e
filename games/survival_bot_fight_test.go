package games_test

// How the bot stays alive, hunts, and fights the boss.

import (
	"math"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

var (
	botAnimals = []string{"rabbit", "boar", "slime"}
	botFoods   = []string{"cooked_meat", "apple", "raw_meat"} // best first
)

// survive eats, and fights off the monsters in reach.
func (b *bot) survive() {
	for {
		b.eat()
		foe, found := b.nearest(func(mob engine.Mob) bool {
			return !slices.Contains(botAnimals, mob.Template().ID()) && b.world.Reaches(b.me().Entity, mob.Position())
		})
		if !found {
			return
		}
		b.strike(foe)
	}
}

func (b *bot) linger(ticks int) {
	for end := b.world.Ticks() + int64(ticks); b.world.Ticks() < end; {
		b.survive()
		b.wait(2)
	}
}

func (b *bot) eat() {
	const wellFed = 12
	food, _ := b.me().Gauge("food")
	isHurt := b.me().HP()*2 <= b.me().Stats().MaxHP
	if food >= wellFed && !isHurt {
		return
	}
	for _, id := range botFoods {
		slot, found := b.slotOf(id)
		item, _ := b.world.Rules().Item(id)
		if found && (food < wellFed || item.Heal() > 0) {
			if b.send("consume", `"index": %d`, slot) && food < wellFed {
				b.meals++
			}
			return
		}
	}
}

func (b *bot) nearest(wanted func(engine.Mob) bool) (nearest engine.Mob, found bool) {
	here, least := b.me().Position(), math.Inf(1)
	for entity := range b.world.Entities() {
		mob, isMob := entity.AsMob()
		distance := here.Distance(entity.Position())
		if isMob && distance < least && wanted(mob) {
			nearest, least, found = mob, distance, true
		}
	}
	return nearest, found
}

func (b *bot) strike(mob engine.Mob) {
	b.send("hit", `"target": %q, "best_tool": true`, mob.ID())
}

// attack strikes a mob that is in reach, and otherwise goes towards it.
func (b *bot) attack(mob engine.Mob) {
	if b.world.Reaches(b.me().Entity, mob.Position()) {
		b.strike(mob)
		return
	}
	where := b.land().landing(mob.Position().Cell())
	isOver := func() bool {
		now, lives := b.world.Entity(mob.ID())
		return !lives || b.world.Reaches(b.me().Entity, now.Position())
	}
	if b.approach(func(c engine.Cell) bool { return c == where }, isOver) {
		b.wait(2)
	}
}

// hunt fetches a mob's drop from the ground nearby, or else goes after an animal. Any will do, since it makes room for
// another to spawn.
func (b *bot) hunt(item string) {
	const radius = 12
	here := b.cell()
	for pile := range b.world.PilesIn(engine.Area{X: here.X - radius, Y: here.Y - radius, Width: 2 * radius, Height: 2 * radius}) {
		if slices.ContainsFunc(pile.Stacks, func(s engine.ItemStack) bool { return s.Item().ID() == item }) {
			isBeside := func(c engine.Cell) bool { return c.Position().Distance(pile.Cell.Position()) <= 1 }
			if b.approach(isBeside, never) {
				b.send("pick_up", `"all": true`)
			}
			return
		}
	}
	prey, found := b.nearest(func(mob engine.Mob) bool { return slices.Contains(botAnimals, mob.Template().ID()) })
	if found {
		b.attack(prey)
		return
	}
	b.goTo(b.isOutside)
	b.linger(20)
}

// isOutside reports whether a cell is on grass under the open sky.
func (b *bot) isOutside(c engine.Cell) bool {
	if b.land().id(offset(c, 0, 1)) != "grass" {
		return false
	}
	for c.Y >= 0 && !b.land().isWall(c) && b.land().id(c) != "water" {
		c.Y--
	}
	return c.Y < 0
}

func (b *bot) spendNightOutside() {
	const dawn = 10_800
	b.goTo(b.isOutside)
	b.linger(dawn - int(b.world.Ticks()))
}

// slayWyrm stands idle until it is killed, and then finds its way back to fight.
func (b *bot) slayWyrm() {
	const warmDepth = 141
	b.obtain("wyrm_egg", 1)
	b.goTo(func(c engine.Cell) bool { return c.Y > warmDepth })
	b.setUp("wyrm_egg")
	for deaths := b.deaths; b.deaths == deaths; {
		b.wait(1)
	}
	for b.slain["wyrm"] == 0 {
		wyrm, found := b.nearest(func(mob engine.Mob) bool { return mob.Template().ID() == "wyrm" })
		if found {
			b.eat()
			b.attack(wyrm)
		} else {
			b.linger(2)
		}
	}
	b.obtain("ember", 2)
}
