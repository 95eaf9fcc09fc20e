// Package randomplay makes seeded random requests for tests. It works with any rules and any state,
// and looks at the state, so that a good share of the requests succeed.
package randomplay

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A Generator is a series of requests. The same seed and the same states give the same series.
// It is not safe for concurrent use.
type Generator struct {
	random  *rand.Rand
	modding bool
	actions bool
	packs   []string // whose data stacks may carry
}

// New returns the generator for a seed.
func New(seed uint64) *Generator { return &Generator{random: rand.New(rand.NewPCG(seed, 0))} }

// Request returns a request, of a built-in type or a pack's, that mostly makes sense in w. Some have a bad value,
// but JSON can carry every one. Its cost grows with the world, so it suits small ones.
func (g *Generator) Request(w engine.WorldState) engine.Request {
	t := turn{Generator: g, world: w, rules: w.Rules()}
	request := t.plainRequest()
	if g.actions && g.oneIn(2) {
		return t.asAction(request)
	}
	return request
}

func (t turn) plainRequest() engine.Request {
	g, w := t.Generator, t.world
	if defs := t.packRequests(); len(defs) > 0 && !w.Paused() && g.oneIn(3) {
		return t.custom(pick(g, defs))
	}
	if g.modding && !w.Paused() && g.oneIn(8) {
		return t.moddingRequest()
	}
	players := w.Players()
	if len(players) == 0 {
		if g.oneIn(2) {
			return t.join()
		}
		return t.anyones()
	}
	switch player := pick(g, players); {
	case g.oneIn(2):
		return t.anyones()
	case player.Cursor().IsEmpty() != g.oneIn(12):
		return t.emptyHanded(player)
	default:
		return t.holding(player)
	}
}

func (g *Generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

// pick returns one of the choices, or the zero T if there is none.
func pick[T any](g *Generator, choices []T) (choice T) {
	if len(choices) > 0 {
		choice = choices[g.random.IntN(len(choices))]
	}
	return choice
}

func oneOf[T any](g *Generator, choices ...T) T { return pick(g, choices) }

// maybe gives the value once in n times.
func maybe[T any](g *Generator, n int, value T) (field engine.Optional[T]) {
	if g.oneIn(n) {
		field = engine.Some(value)
	}
	return field
}

// idOf returns the ID of one of the things, or now and then one that nothing has.
func idOf[T interface{ ID() string }](g *Generator, things []T) string {
	if len(things) == 0 || g.oneIn(40) {
		return "no-such-thing"
	}
	return pick(g, things).ID()
}

// A turn is the making of one request.
type turn struct {
	*Generator
	world engine.WorldState
	rules *engine.GameRules
}

// anyones returns a request that needs nothing of a player's belongings.
func (t turn) anyones() engine.Request {
	entities := slices.Collect(t.world.Entities())
	id := idOf(t.Generator, entities)
	at := t.anywhere()
	stats := engine.EntityStats{}
	if e, ok := t.world.Entity(id); ok {
		at = e.Position()
		stats = e.Stats()
	}
	switch roll := t.random.IntN(40); {
	case roll < 10:
		return engine.Tick{}
	case roll < 17:
		return engine.Move{Actor: id, At: t.near(at, stats.Speed)}
	case roll < 23:
		return engine.Hit{Actor: id, Target: idOf(t.Generator, slices.Collect(t.world.EntitiesNear(at, stats.Reach+1)))}
	case roll < 29:
		duration := oneOf(t.Generator, 0, 1, 1, 2, 3, 5, 8, 20, engine.TillDeath, engine.TillDeath, engine.Permanent)
		return engine.AddEffect{Target: id, Effect: idOf(t.Generator, t.rules.Effects()), Duration: duration, Value: t.strength()}
	case roll < 32:
		return engine.Spawn{Mob: idOf(t.Generator, t.rules.MobTemplates()), ID: t.label("mob", 12), At: t.near(at, 4)}
	case roll < 33:
		return engine.Die{Target: id}
	case roll < 36:
		return engine.Leave{Actor: idOf(t.Generator, t.world.Players())}
	case roll < 38:
		return t.join()
	}
	return engine.Inspect{Target: maybe(t.Generator, 2, id), At: maybe(t.Generator, 4, at)}
}

func (t turn) emptyHanded(p engine.Player) engine.Request {
	switch t.random.IntN(7) {
	case 2:
		at := pick(t.Generator, slices.Collect(t.world.Piles())).Cell.Position()
		return engine.PickUp{Actor: p.ID(), At: maybe(t.Generator, 3, at)}
	case 0:
		return engine.Craft{Actor: p.ID(), Recipe: idOf(t.Generator, t.rules.Recipes())}
	case 1:
		at := t.near(p.Position(), p.Stats().Reach)
		for range 10 {
			if _, filled := t.world.BlockAt(at); !filled {
				at = t.near(p.Position(), p.Stats().Reach)
			}
		}
		return engine.Mine{Actor: p.ID(), At: at}
	}
	container, slots := t.container(p)
	filled := []int{t.index(slots)}
	for i := range slots.Stacks() {
		filled = append(filled, i, i)
	}
	return engine.Loot{Actor: p.ID(), Container: container, Index: pick(t.Generator, filled)}
}

func (t turn) holding(p engine.Player) engine.Request {
	kind := p.Cursor().Item().Kind()
	if t.oneIn(10) {
		kind = pick(t.Generator, t.rules.Items(nil)).Kind()
	}
	container, slots := t.container(p)
	switch {
	case t.oneIn(6):
		return engine.Drop{Actor: p.ID(), At: maybe(t.Generator, 3, t.near(p.Position(), p.Stats().Reach))}
	case t.oneIn(6) || (kind == engine.KindMaterial && t.oneIn(2)):
		return engine.Use{Actor: p.ID(), Target: maybe(t.Generator, 2, t.entityID()), At: maybe(t.Generator, 2, t.near(p.Position(), 3))}
	case t.oneIn(3):
	case kind.IsPlaceable():
		return engine.Place{Actor: p.ID(), At: t.near(p.Position(), p.Stats().Reach), ID: maybe(t.Generator, 2, t.label("chest", 6))}
	case kind == engine.KindConsumable:
		return engine.Consume{Actor: p.ID()}
	case kind.IsGear() && t.oneIn(3):
		return engine.Enchant{Target: p.ID(), Effect: idOf(t.Generator, t.rules.Effects()), Value: t.strength()}
	case kind == engine.KindWeapon:
		container = engine.WeaponSlot
		slots = p.Weapon()
	case kind == engine.KindArmor:
		container = engine.ArmorSlot
		slots = p.Armor()
	case kind == engine.KindEquipment:
		container = engine.EquipmentSlots
		slots = p.Equipment()
	}
	return engine.Store{Actor: p.ID(), Container: container, Index: maybe(t.Generator, 3, t.index(slots))}
}

// container chooses the inventory most often, then a placed chest, then gear slots.
func (t turn) container(p engine.Player) (id string, slots engine.Chest) {
	switch t.random.IntN(10) {
	case 0:
		return engine.WeaponSlot, p.Weapon()
	case 1:
		return engine.ArmorSlot, p.Armor()
	case 2:
		return engine.EquipmentSlots, p.Equipment()
	case 3, 4, 5:
		chest := pick(t.Generator, slices.Collect(t.world.Chests()))
		return chest.ID, chest.Contents
	}
	return engine.InventorySlots, p.Inventory()
}

// index may be one past either end.
func (t turn) index(slots engine.Chest) int { return t.random.IntN(slots.Capacity()+2) - 1 }

// label draws on only a few IDs, so that they collide and the world stays small.
func (t turn) label(prefix string, count int) string {
	return fmt.Sprint(prefix, t.random.IntN(count))
}

func (t turn) strength() engine.Optional[float64] {
	return maybe(t.Generator, 2, oneOf(t.Generator, 2, 3, 0.1, 0.5, 0, -1, -0.25))
}

func (t turn) anywhere() engine.Position {
	return engine.Cell{X: t.random.IntN(t.world.Width() + 1), Y: t.random.IntN(t.world.Height())}.Position()
}

// near returns a position that is mostly within radius, on a grid of quarters so that bounds are met exactly.
func (t turn) near(at engine.Position, radius float64) engine.Position {
	quarters := int(min(radius, 6)*3) + 1
	offset := func() float64 { return float64(t.random.IntN(2*quarters+1)-quarters) / 4 }
	return engine.Position{X: at.X + offset(), Y: at.Y + offset()}
}
