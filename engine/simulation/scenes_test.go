package simulation_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func pickKey[T any](random *rand.Rand, from map[string]T) string {
	return pick(random, slices.Sorted(maps.Keys(from))...)
}

func setupOf(seed uint64) setup { return setup{watched: seed%3 != 2} }

// newWorlds lays out the same world for the engine and the model. Bits of the seed choose its settings and size.
// Most are cramped, so that things meet. One in five is wide and crowded, so that the engine's trees have many nodes.
func newWorlds(seed uint64, random *rand.Rand) (engine.Layout, *world) {
	w := &world{
		width: 9, height: 7, spawn: engine.Position{X: 4.5, Y: 3}, strict: seed&1 == 0, pauses: seed&2 == 0, random: seed,
		watched: setupOf(seed).watched, notes: notes{firstNote, firstNote, firstNote}, attached: map[engine.Cell]*attachment{},
		blocks: map[engine.Cell]string{}, chests: map[string]chest{}, ground: map[engine.Cell]slots{}, absent: map[string]*entity{},
	}
	if seed%5 == 4 {
		w.width, w.height = 70, 10
	}
	layout := engine.Layout{
		Seed: seed, Spawn: w.spawn, Legend: map[rune]string{'d': "dirt", 'w': "wood", 'b': "bench", 'g': "glass", 'o': "ore", 'h': "wheat", 's': "grass", 'l': "lamp"},
		Settings: engine.NewObject(map[string]engine.Value{"strict_movement": engine.Bool(w.strict), "pause_when_empty": engine.Bool(w.pauses)}),
	}
	for y := range w.height {
		row := slices.Repeat([]rune{'.'}, w.width)
		for x := range row {
			cell, id := engine.Cell{X: x, Y: y}, fmt.Sprintf("at-%d-%d", x, y)
			switch roll := random.IntN(100); {
			case cell == cellOf(w.spawn):
			case roll < 30:
				row[x] = pick(random, []rune("dwbgoohhssl")...)
				w.blocks[cell] = layout.Legend[row[x]]
			case roll < 35:
				item := pick(random, "box", "oven", "lit_oven")
				layout.Chests = append(layout.Chests, engine.ChestSpec{ID: item + id, Item: item, At: corner(cell)})
				w.lay(cell, newStack(item, 1), item+id, nil)
			case roll < 48:
				layout.Mobs = append(layout.Mobs, engine.Spawn{Mob: pickKey(random, mobs), ID: id, At: corner(cell)})
			}
		}
		layout.Map = append(layout.Map, string(row))
	}
	for _, cell := range slices.SortedFunc(maps.Keys(w.blocks), readingOrder) {
		w.attached[cell] = new(w.armed(items[w.blocks[cell]].Timer))
	}
	for _, mob := range layout.Mobs {
		w.admitMob(mob)
	}
	return layout, w
}

// A director adds to random play the scenes that it would seldom or never come upon.
type director struct {
	random *rand.Rand
	play   *randomplay.Generator
	script []engine.Request
}

func (d *director) request(w engine.WorldState) engine.Request {
	if len(d.script) == 0 && d.random.IntN(12) == 0 {
		d.script = d.scene(w)
	}
	if len(d.script) == 0 {
		return d.play.Request(w)
	}
	next := d.script[0]
	d.script = d.script[1:]
	return next
}

func (d *director) scene(w engine.WorldState) []engine.Request {
	players := w.Players()
	if len(players) == 0 {
		return nil
	}
	p := pick(d.random, players...)
	id, at := p.ID(), p.Position()
	beside := engine.Position{X: at.X + float64(d.random.IntN(3)-1), Y: at.Y + float64(d.random.IntN(3)-1)}
	comeBack := func(join engine.Join, then ...engine.Request) []engine.Request {
		join.Actor = id
		return append([]engine.Request{engine.Leave{Actor: id}, join}, then...)
	}
	holding := func(item string) engine.Join { return engine.Join{Cursor: engine.Some(engine.StackOf(item, 1))} }

	switch d.random.IntN(17) {
	case 0: // time passes with nothing else to wake the entities
		return slices.Repeat([]engine.Request{engine.Tick{}}, 1+d.random.IntN(30))
	case 1: // chests nest to the limit, and past it
		nest := engine.StackSpec{Item: "box"}
		for range 6 + d.random.IntN(3) {
			nest = engine.StackSpec{Item: "basket", Slots: []engine.StackSpec{{}, nest}}
		}
		script := comeBack(engine.Join{Cursor: engine.Some(nest)})
		for placed := range w.Chests() {
			if distance(at, corner(placed.Cell)) <= p.Stats().Reach {
				return append(script, engine.Store{Actor: id, Container: placed.ID})
			}
		}
		return script
	case 2: // a death waits in the queue, or is rolled back
		return comeBack(engine.Join{HP: engine.Some(3), Cursor: holding("wand").Cursor},
			engine.Use{Actor: id}, d.play.Request(w), pick[engine.Request](d.random, engine.Die{Target: id}, engine.Leave{Actor: id}))
	case 3: // a respawn position is built over
		return comeBack(engine.Join{Respawn: engine.Some(beside), Cursor: holding("dirt").Cursor},
			engine.Place{Actor: id, At: beside}, engine.Die{Target: id})
	case 4: // an ID is reserved, or belongs to something of another sort
		taken := pick(d.random, "inventory", "weapon", id, "player0", "chest0", "mob0")
		return comeBack(holding("box"), pick[engine.Request](d.random,
			engine.Place{Actor: id, At: beside, ID: engine.Some(taken)}, engine.Spawn{Mob: "slime", ID: taken, At: at}),
			engine.Inspect{Target: engine.Some(taken)})
	case 5: // the same enchantment twice, then worn
		enchant := engine.Enchant{Target: id, Effect: pickKey(d.random, effects)}
		return comeBack(holding("ring"), enchant, enchant, engine.Store{Actor: id, Container: "equipment", Index: engine.Some(0)})
	case 6: // what was kept has less room, or the gear is not what it should be
		return comeBack(pick(d.random, engine.Join{Capacity: engine.Some(d.random.IntN(12))},
			engine.Join{Weapon: engine.Some(pickKey(d.random, items))}, holding("no-such-thing")))
	case 7: // effects run out together, one of them holding the max HP up or down
		duration := engine.Duration(1 + d.random.IntN(4))
		return append([]engine.Request{
			engine.AddEffect{Target: id, Effect: pick(d.random, "vigor", "frailty"), Duration: duration},
			engine.AddEffect{Target: id, Effect: "mending", Duration: duration, Value: engine.Some(pick(d.random, 1.0, 4, 9))},
		}, slices.Repeat([]engine.Request{engine.Tick{}}, 5)...)
	case 8:
		return comeBack(holding(pick(d.random, "tonic", "toadstool")), engine.Consume{Actor: id}, engine.Consume{Actor: id})
	case 9: // the inputs are spread over slots, and a chest among them is in use
		inventory := []engine.StackSpec{
			{Item: "basket", Slots: []engine.StackSpec{{Item: "gem"}}}, engine.StackOf("gem", 4), {Item: "wood"}, {Item: "dart"},
			engine.StackOf("dirt", 2), engine.StackOf("gem", 5), engine.StackOf("wood", 4), engine.StackOf("basket", 2),
		}
		return comeBack(engine.Join{Inventory: engine.Some(inventory), Capacity: engine.Some(8), Cursor: engine.Some(engine.StackSpec{})},
			engine.Craft{Actor: id, Recipe: pickKey(d.random, recipes)}, engine.Store{Actor: id, Container: "inventory"})
	case 10: // steps add up
		return []engine.Request{engine.Move{Actor: id, At: beside}, engine.Move{Actor: id, At: at}, engine.Move{Actor: id, At: beside}}
	case 11: // what is asked for is not there
		const nothing = "no-such-thing"
		return []engine.Request{
			engine.Die{Target: nothing}, engine.Craft{Actor: id, Recipe: nothing}, engine.Spawn{Mob: nothing, ID: nothing, At: at},
			engine.Loot{Actor: id, Container: nothing}, engine.Enchant{Target: id, Effect: nothing}, engine.PickUp{Actor: id, At: engine.Some(beside)},
		}
	case 12: // drops fill a small inventory
		join := holding("ore")
		join.Weapon, join.Capacity, join.Inventory = engine.Some("pick"), engine.Some(2+d.random.IntN(4)), engine.Some([]engine.StackSpec{{Item: "gem"}})
		return comeBack(join, engine.Place{Actor: id, At: beside}, engine.Mine{Actor: id, At: beside})
	case 13: // sections take some things and not others
		script := comeBack(holding("oven"), engine.Place{Actor: id, At: beside, ID: engine.Some("oven")})
		for range 3 {
			store := engine.Store{Actor: id, Container: "oven", Index: pick(d.random, engine.Optional[int]{}, engine.Some(d.random.IntN(6)))}
			script = append(script, comeBack(holding(pick(d.random, "gem", "wood", "dart")), store)...)
		}
		return script
	case 14: // a block is placed over another, and walked into
		return slices.Concat(comeBack(holding(pick(d.random, "grass", "nest")), engine.Place{Actor: id, At: beside}),
			comeBack(holding(pick(d.random, "grass", "nest", "wheat")), engine.Place{Actor: id, At: beside}, engine.Move{Actor: id, At: beside}))
	case 15: // gear raises the max of HP and of gauges, which then fill
		join := engine.Join{Equipment: engine.Some([]string{"amulet"}), HP: engine.Some(99)}
		return comeBack(join, slices.Repeat([]engine.Request{engine.Tick{}}, 6)...)
	}
	var everyoneLeaves []engine.Request
	for _, p := range players {
		everyoneLeaves = append(everyoneLeaves, engine.Leave{Actor: p.ID()})
	}
	return append(everyoneLeaves, engine.Tick{}, engine.Inspect{}, engine.Tick{}, engine.Tick{}, engine.Tick{})
}
