package engine_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

// A growth adds some things of one kind to a world. Its numbers differ from call to call.
type growth func(tx *engine.Tx, random *rand.Rand, n int) error

func anywhere(tx *engine.Tx, random *rand.Rand) engine.Position {
	return at(float64(random.IntN(tx.World().Width())), float64(random.IntN(tx.World().Height())))
}

func keep(value func(*rand.Rand) engine.Value) growth {
	return func(tx *engine.Tx, random *rand.Rand, n int) error {
		return tx.SetData(tx.Data().With(fmt.Sprint("key", n), value(random)))
	}
}

func setBlock(item func(*rand.Rand) string) growth {
	return func(tx *engine.Tx, random *rand.Rand, _ int) error {
		_, _ = tx.SetBlock(anywhere(tx, random), item(random)) // somebody may stand there
		return nil
	}
}

// An attaching adds something to a new block or mob.
type attaching func(tx *engine.Tx, owner engine.Owner, random *rand.Rand) error

func setNumber(tx *engine.Tx, owner engine.Owner, random *rand.Rand) error {
	return tx.SetDataOf(owner, engine.Table{}.With("n", engine.Number(random.Float64())))
}

func setScatteredTimer(tx *engine.Tx, owner engine.Owner, random *rand.Rand) error {
	return tx.SetTimer(owner, 1000+random.Int64N(1<<30))
}

// onBlock fills rows, so that the blocks themselves cost little.
func onBlock(attach attaching) growth {
	return func(tx *engine.Tx, random *rand.Rand, n int) error {
		cell := engine.Cell{X: n % tx.World().Width(), Y: n / tx.World().Width()}.Position()
		_, err := tx.SetBlock(cell, "wood")
		if err != nil {
			return err
		}
		return attach(tx, found(tx.OwnerAt(cell)), random)
	}
}

func onMob(attach attaching) growth {
	return func(tx *engine.Tx, random *rand.Rand, _ int) error {
		id, err := tx.Spawn("zombie", "", anywhere(tx, random))
		if err != nil {
			return err
		}
		return attach(tx, found(tx.OwnerByID(id)), random)
	}
}

func onStacks(spec func(n int) engine.StackSpec) growth {
	return func(tx *engine.Tx, _ *rand.Rand, n int) error {
		return errorOf(tx.GiveTo(engine.Container{Pile: engine.Some(at(float64(n/20), 0))}, spec(n)))
	}
}

func joinEveryTenth(tx *engine.Tx, _ *rand.Rand, n int) error {
	if n%10 != 0 {
		return nil
	}
	return tx.Enqueue(engine.Join{Actor: fmt.Sprint("player", n)})
}

// statsFor returns the stats that a growth needs.
func statsFor(how string) func(*engine.Content) {
	return func(c *engine.Content) {
		for i := range 40 {
			switch how {
			case "players with stats":
				for j := range 6 {
					c.Stats = append(c.Stats, engine.StatDef{ID: fmt.Sprint("stat", i, "-", j)})
				}
			case "players with gauges":
				c.Stats = append(c.Stats, engine.StatDef{ID: fmt.Sprint("gauge", i), Max: engine.Some(10)})
			}
		}
	}
}

const colors = 200

var growths = map[string]growth{
	"numbers": keep(func(r *rand.Rand) engine.Value { return engine.Number(r.Float64()) }),
	"text":    keep(func(r *rand.Rand) engine.Value { return engine.String(strings.Repeat("x", r.IntN(2000))) }),
	"small tables": keep(func(r *rand.Rand) engine.Value {
		return engine.NewList(engine.NewList(engine.Number(r.Float64())), engine.Table{})
	}),
	"thinned data": func(tx *engine.Tx, _ *rand.Rand, n int) error {
		data := tx.Data()
		for i := range 32 {
			data = data.With(fmt.Sprintf("%08d %02d %s", n, i, strings.Repeat("k", 500*min(i, 1))), engine.Bool(true))
		}
		for i := 1; i < 32; i++ {
			data = data.With(fmt.Sprintf("%08d %02d %s", n, i, strings.Repeat("k", 500)), nil)
		}
		return tx.SetData(data)
	},
	"blocks": setBlock(func(*rand.Rand) string { return "wood" }),
	"chests": setBlock(func(*rand.Rand) string { return "crate" }),
	"many kinds of block": func(tx *engine.Tx, random *rand.Rand, n int) (err error) {
		for x := range 32 {
			_, _ = tx.SetBlock(at(float64(n%64*32+x), float64(n/64)), fmt.Sprint("color", random.IntN(colors)))
		}
		return nil
	},
	"piles": func(tx *engine.Tx, random *rand.Rand, _ int) error {
		_, err := tx.Drop(anywhere(tx, random), "sword", 1+random.IntN(20))
		return err
	},
	"mobs": func(tx *engine.Tx, random *rand.Rand, _ int) error {
		_, _ = tx.Spawn("zombie", "", anywhere(tx, random)) // a block may be there
		return nil
	},
	"mobs with effects": func(tx *engine.Tx, random *rand.Rand, n int) error {
		id, err := tx.Spawn("zombie", "", anywhere(tx, random))
		for i := 0; i < n%8 && err == nil; i++ {
			_ = tx.AddEffect(id, "might", engine.Duration(1000+n), float64(i))
		}
		return nil
	},
	"players": func(tx *engine.Tx, random *rand.Rand, n int) error {
		enchanted := engine.StackSpec{Item: "sword", Enchantments: []engine.EffectSpec{{Effect: "might"}}}
		carried := engine.StackSpec{Item: "crate", Slots: []engine.StackSpec{enchanted, engine.StackOf("gem", 2)}}
		inventory := make([]engine.StackSpec, random.IntN(30))
		return tx.Enqueue(engine.Join{Actor: fmt.Sprint("player", n), Inventory: engine.Some(append(inventory, carried))})
	},
	"timers": func(tx *engine.Tx, random *rand.Rand, n int) error {
		return tx.After(1000+random.Int64N(1<<(n%24)), engine.Hit{Actor: fmt.Sprint("a", n), Target: fmt.Sprint("b", n)})
	},
	"named timers": func(tx *engine.Tx, random *rand.Rand, n int) error {
		return tx.AfterNamed(1000+random.Int64N(1<<(n%24)), engine.Tick{}, fmt.Sprint("timer", n))
	},
	"data on blocks": onBlock(setNumber),
	"timers of blocks": onBlock(func(tx *engine.Tx, owner engine.Owner, random *rand.Rand) error {
		return tx.SetTimer(owner, 1000+random.Int64N(20))
	}),
	"scattered timers of blocks": onBlock(setScatteredTimer),
	"data on mobs":               onMob(setNumber),
	"scattered timers of mobs":   onMob(setScatteredTimer),
	"labels":                     onStacks(func(n int) engine.StackSpec { return engine.StackSpec{Item: "gem", Label: fmt.Sprint("gem ", n)} }),
	"data on stacks": onStacks(func(n int) engine.StackSpec {
		return engine.StackSpec{Item: "gem", Data: engine.Table{}.With("garden", engine.Table{}.With("n", engine.Number(n)))}
	}),
	"roles": func(tx *engine.Tx, _ *rand.Rand, n int) error {
		id := fmt.Sprint("player", n/100)
		return cmp.Or(tx.Enqueue(engine.Join{Actor: id}), tx.Enqueue(engine.Grant{Target: id, Role: fmt.Sprint("role", n)}))
	},
	"players with stats":  joinEveryTenth,
	"players with gauges": joinEveryTenth,
	"timers with fields": func(tx *engine.Tx, random *rand.Rand, _ int) error {
		fields := engine.Table{}.With("text", engine.String(strings.Repeat("x", random.IntN(300))))
		return tx.After(1000, engine.Custom{Name: "grow", Fields: fields})
	},
}

// growing returns the test's rules with a request "grow", which takes "how" and "n".
func growing(change ...func(*engine.Content)) *engine.GameRules {
	c := content()
	for i := range colors {
		c.Items = append(c.Items, engine.ItemDef{ID: fmt.Sprint("color", i), Kind: engine.KindPlaceable})
	}
	c.Packs = []engine.PackDef{{Name: "garden"}}
	c.Requests = []engine.RequestDef{{Type: "grow", Handle: engine.Hook{Pack: "garden", Run: func(tx *engine.Tx, call engine.Call) (engine.Value, error) {
		fields := call.Request.(engine.Custom).Fields
		how, _ := fields.Field("how").(engine.String)
		n, _ := fields.Field("n").(engine.Number)
		if growths[string(how)] == nil {
			return nil, nil
		}
		return nil, growths[string(how)](tx, rand.New(rand.NewPCG(uint64(n), 1)), int(n))
	}}}}
	for _, apply := range change {
		apply(&c)
	}
	return must(engine.NewGameRules(c))
}

func grow(how string, n int) engine.Request {
	return engine.Custom{Name: "grow", Fields: engine.Table{}.With("how", engine.String(how)).With("n", engine.Number(n))}
}

func field(rules *engine.GameRules, settings string) engine.WorldState {
	return must(engine.NewWorld(rules, engine.Layout{Width: 2048, Height: 2048, Settings: table(`{"pause_when_empty": false` + settings + `}`)}))
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // what pools hold goes in the second
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTheSizeOfAWorldIsWithinAFactorOfTwoOfItsHeap(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills a world for each kind of growth")
	}
	for how := range growths {
		t.Run(how, func(t *testing.T) {
			rules := growing(statsFor(how))
			before := liveHeap()
			w := field(rules, "")
			for n := 0; n < 4000; n++ {
				w, _ = submit(w, grow(how, n))
			}
			for _, how := range []string{"played", "loaded"} {
				w.Hash() // as a server would, which makes nodes remember their digests
				ratio := float64(liveHeap()-before) / float64(w.Bytes())
				t.Logf("%s: %d bytes are counted, and the heap is %.2f times that", how, w.Bytes(), ratio)
				assert.True(t, ratio > 0.5 && ratio < 2, "%s: %.2f", how, ratio)
				w = reloaded(w, rules)
			}
		})
	}
}

// A load counts from nothing, and so is a recount.
func TestTheSizeThatIsKeptUpEqualsARecount(t *testing.T) {
	rules := growing()
	for seed := range uint64(8) {
		w := must(engine.NewWorld(rules, layout(`{}`)))
		generator := randomplay.NewModding(seed, "garden")
		random := rand.New(rand.NewPCG(seed, 2))
		kinds := slices.Sorted(maps.Keys(growths))
		for n := range 1200 {
			request := generator.Request(w)
			if n%10 == 0 {
				request = grow(kinds[random.IntN(len(kinds))], random.IntN(40))
			}
			w, _ = w.Enqueue(request).ProcessNextRequest() // which leaves follow-ups waiting
			if n%7 == 0 {
				require.Equal(t, reloaded(w, rules).Bytes(), w.Bytes(), "seed %d, request %d", seed, n)
			}
		}
		bare := must(engine.NewGameRules(engine.Content{}))
		purged := reloaded(w, bare).PurgeUnknown()
		require.Equal(t, reloaded(purged, bare).Bytes(), purged.Bytes(), "seed %d, purged", seed)
	}
}

func TestNothingGrowsPastWorldMemory(t *testing.T) {
	const limit = 40_000
	rules := growing()
	for how, largest := range map[string]string{
		"text": "the data of garden", "small tables": "the data of garden", "timers": "the timers of garden",
		"blocks": "the blocks", "piles": "the piles on the ground", "mobs": "the entities", "players": "the entities",
		"data on blocks": "the data and timers of blocks", "timers of blocks": "the data and timers of blocks", "named timers": "the timers of garden",
		"data on mobs": "the entities", "data on stacks": "the piles on the ground",
	} {
		w := field(rules, fmt.Sprint(`, "world_memory": `, limit))
		var last *engine.Rejection
		for n := range 1000 {
			w = w.Submit(engine.Origin{}, grow(how, n), func(r engine.Result) { last = cmp.Or(r.Rejection, last) })
			require.LessOrEqual(t, w.Bytes(), int64(limit), how)
		}
		require.NotNil(t, last, how)
		assert.Contains(t, last.Message, "limit of 40000 bytes (the setting world_memory); the largest part is "+largest)
	}
}

func TestAPausedWorldsQueueCounts(t *testing.T) {
	w := yard(`{"world_memory": 5000}`)
	var results []engine.Result
	for len(results) == 0 {
		w, results = submit(w, engine.Leave{Actor: "ada"})
	}
	assert.Equal(t, "leave:world_full", summary(results))
	assert.LessOrEqual(t, w.Bytes(), int64(5000))
}

func TestAWorldAboveItsLimitOpensPlaysAndShrinks(t *testing.T) {
	rearm := func(c *engine.Content) {
		c.Requests = append(c.Requests, engine.RequestDef{Type: "again", Handle: engine.Hook{Pack: "garden", Run: func(tx *engine.Tx, call engine.Call) (engine.Value, error) {
			return nil, tx.After(1, call.Request)
		}}})
	}
	w := play(t, must(engine.NewWorld(growing(rearm), layout(`{}`))), `
		"type": "join", "actor": "ada"
		"type": "join", "actor": "bob"
		"type": "again"
		"type": "leave", "actor": "bob"`)
	w = reloaded(w, growing(rearm, func(c *engine.Content) { c.Settings = table(`{"world_memory": 100}`) }))
	full := w.Bytes()
	w = play(t, w, `
		"type": "move", "actor": "ada", "at": [0, 1]
		"type": "join", "actor": "bob"
		"type": "join", "actor": "eve" => world_full
		"type": "spawn", "mob": "zombie", "id": "y", "at": [0, 0] => world_full
		"type": "again" => script_limit
		"type": "tick" ~ "type":"again","ok":true
		"type": "tick" ~ "type":"again","ok":true
		"type": "die", "target": "z"`)
	assert.Less(t, w.Bytes(), full)
}

func TestADeathDropsNothingPastTheLimit(t *testing.T) {
	hoarder := growing(func(c *engine.Content) {
		c.Mobs[0].Drops = []engine.DropSpec{{Item: "sword", Count: engine.Some(1000)}}
	})
	w := must(engine.NewWorld(hoarder, layout(`{"world_memory": 5000, "pause_when_empty": false}`)))
	w = play(t, w, `"type": "die", "target": "z" ~ world_memory`)
	assert.LessOrEqual(t, w.Bytes(), int64(5000))
	assert.Empty(t, slices.Collect(w.Entities()))
}
