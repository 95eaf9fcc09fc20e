package simulation_test

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A picture is all that can be seen of a state, in one shape for the model and the engine.
type picture struct {
	Ticks   int64
	Waiting int
	Paused  bool
	Notes   notes

	Arrivals []string
	Places   []string // the same IDs by cell, then by arrival, which the engine has an index for
	Entities map[string]portrait

	Blocks     map[engine.Cell]string
	Attached   map[engine.Cell]attachment // those that are not empty
	Chests     map[string]chest
	Ground     map[engine.Cell]slots
	Statistics map[string]engine.PlayerStatistics
}

type portrait struct {
	entity
	Stats     engine.EntityStats
	PackStats numbers
	Gauges    map[string]int
}

const nearby = 5 // the radius of the statistics

// picture shares memory with the world.
func (w *world) picture() picture {
	p := picture{
		Ticks: w.ticks, Waiting: len(w.queue), Paused: w.paused(), Blocks: w.blocks, Chests: w.chests, Ground: w.ground,
		Entities: map[string]portrait{}, Statistics: map[string]engine.PlayerStatistics{},
		Attached: map[engine.Cell]attachment{}, Notes: w.notes,
	}
	for cell, a := range w.attached {
		if *a != (attachment{}) {
			p.Attached[cell] = *a
		}
	}
	for _, e := range w.entities {
		p.Arrivals = append(p.Arrivals, e.ID)
	}
	for _, e := range slices.SortedStableFunc(slices.Values(w.entities), func(a, b *entity) int {
		return cmp.Or(cellOf(a.At).Y-cellOf(b.At).Y, cellOf(a.At).X-cellOf(b.At).X)
	}) {
		p.Places = append(p.Places, e.ID)
	}
	for _, e := range w.everyone() {
		p.Entities[e.ID] = e.portrait()
		if e.IsPlayer {
			p.Statistics[e.ID] = w.statistics(e)
		}
	}
	return p
}

func (e *entity) portrait() portrait {
	p := portrait{*e, e.stats(), e.packStats(), e.gaugeValues()}
	p.arrival, p.gauges, p.Roles = 0, nil, append([]string(nil), e.Roles...)
	p.carry, p.moved, p.Effects = 0, 0, append([]timedEffect(nil), e.Effects...)
	p.Base.Attack, p.Base.Defense = 0, 0
	return p
}

func (w *world) statistics(p *entity) engine.PlayerStatistics {
	s := engine.PlayerStatistics{Name: p.Name, Online: w.absent[p.ID] == nil, Items: map[string]int{}, MobsNearby: map[string]int{}, Metrics: map[string]float64{}}
	slots{p.Cursor}.countInto(s.Items)
	for _, row := range p.Containers {
		row.countInto(s.Items)
	}
	for _, e := range w.entities {
		if s.Online && !e.IsPlayer && distance(p.At, e.At) <= nearby {
			s.MobsNearby[e.Name]++
		}
	}
	return s
}

func pictureOf(w engine.WorldState) picture {
	p := picture{
		Ticks: w.Ticks(), Waiting: w.Waiting(), Paused: w.Paused(), Statistics: w.Statistics(nearby).Players,
		Entities: map[string]portrait{}, Blocks: map[engine.Cell]string{}, Chests: map[string]chest{}, Ground: map[engine.Cell]slots{},
		Attached: map[engine.Cell]attachment{},
	}
	for i, pack := range packs {
		p.Notes[i] = noteIn(w.Data(pack))
	}
	// Empty cells too, where nothing may be left behind.
	for _, cell := range rectangle(engine.Position{}, corner(engine.Cell{X: w.Width() - 1, Y: w.Height() - 1})) {
		described := operator.Attached(engine.Table{}, w, cell)
		if described.Size() > 0 {
			p.Attached[cell] = attachmentIn(described)
		}
	}
	for e := range w.Entities() {
		p.Arrivals, p.Entities[e.ID()] = append(p.Arrivals, e.ID()), portraitOf(e)
	}
	for e := range w.EntitiesIn(engine.Area{Width: w.Width(), Height: w.Height()}) {
		p.Places = append(p.Places, e.ID())
	}
	for _, absent := range w.AbsentPlayers() {
		p.Entities[absent.ID()] = portraitOf(absent.Entity)
	}
	for cell, block := range w.Blocks() {
		p.Blocks[cell] = block.ID()
	}
	for placed := range w.Chests() {
		p.Chests[placed.ID] = chest{placed.Cell, slotsOf(placed.Contents)}
	}
	for pile := range w.Piles() {
		for _, s := range pile.Stacks {
			p.Ground[pile.Cell] = append(p.Ground[pile.Cell], stackOf(s))
		}
	}
	return p
}

func portraitOf(from engine.Entity) portrait {
	e := entity{ID: from.ID(), Name: from.Name(), At: from.Position(), HP: from.HP(), Base: from.BaseStats()}
	e.Base.Attack, e.Base.Defense = 0, 0 // these follow from the gear, and show in Stats
	for _, effect := range from.Effects() {
		e.Effects = append(e.Effects, timedEffect{modifier{effect.Effect.ID(), effect.Value}, effect.Duration})
	}
	if p, ok := from.AsPlayer(); ok {
		e.IsPlayer, e.Respawn, e.Cursor = true, p.Respawn(), stackOf(p.Cursor())
		e.Containers = map[string]slots{
			"inventory": slotsOf(p.Inventory()), "equipment": slotsOf(p.Equipment()), "weapon": slotsOf(p.Weapon()), "armor": slotsOf(p.Armor()),
		}
	}
	described := operator.Entity(from)
	e.attachment, e.Roles = attachmentIn(described), append([]string(nil), from.Roles()...)
	p := portrait{entity: e, Stats: from.Stats(), Gauges: map[string]int{}}
	if e.IsPlayer {
		p.PackStats = numbers{}
	}
	for _, def := range stats {
		value, isGauge := from.Gauge(def.ID)
		if isGauge {
			p.Gauges[def.ID] = value
		}
		for _, name := range def.StatNames() {
			stat, has := from.Stat(name)
			if has {
				p.PackStats[name] = stat
			}
		}
	}
	return p
}

var operator = engine.Reader{All: true}

func attachmentIn(described engine.Table) attachment {
	due, _ := described.Field("timer").(engine.Number)
	return attachment{Notes: notesIn(described.Field("data")), Due: int64(due)}
}

func slotsOf(from engine.Chest) slots {
	row := make(slots, from.Capacity())
	for i, s := range from.Stacks() {
		row[i] = stackOf(s)
	}
	return row
}

func stackOf(from engine.ItemStack) stack {
	s := stack{Item: from.Item().ID(), Count: from.Count()}
	s.Label = from.Label()
	bar, hasBar := from.Bar()
	if hasBar {
		s.Bar = engine.Some(bar)
	}
	for i, pack := range packs {
		s.Notes[i] = noteIn(from.Data(pack))
	}
	if from.Contents().Capacity() > 0 {
		s.Slots = slotsOf(from.Contents())
	}
	for _, m := range from.Enchantments() {
		s.Enchantments = append(s.Enchantments, modifier{m.Effect.ID(), m.Value})
	}
	return s
}

// assertShows compares a state with a picture, and reports the smallest part that differs.
func assertShows(t assert.TestingT, want picture, w engine.WorldState, when string) {
	got := pictureOf(w)
	if reflect.DeepEqual(want, got) {
		return
	}
	for id, e := range want.Entities {
		if !assert.Equal(t, e, got.Entities[id], "%s: %s", when, id) {
			return
		}
	}
	assert.Equal(t, want, got, when)
}
