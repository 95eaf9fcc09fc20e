package engine

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
)

// LoadWorld reads what [WorldState.MarshalJSON] wrote, and refuses JSON that breaks any of the world's
// invariants. The rules need not be those that it was saved under: things that they do not define are
// kept, inert, and so are stacks and chests that they make too full. See [WorldState.Unknown].
// Packs that are newer than the save run their migrations; if one fails, the error is its [*Rejection].
func LoadWorld(rules *GameRules, data []byte) (WorldState, error) {
	var s savedWorld
	err := json.Unmarshal(data, &s, json.RejectUnknownMembers(true))
	if err != nil {
		// A later format explains any other fault.
		var header struct {
			Format int `json:"format"`
		}
		if json.Unmarshal(data, &header) != nil || header.Format <= SaveFormat {
			return WorldState{}, fmt.Errorf("the saved world is damaged: %w", err)
		}
		s.Format = header.Format
	}
	if s.Format > SaveFormat {
		return WorldState{}, fmt.Errorf("the world was saved in format %d, and this version reads up to %d", s.Format, SaveFormat)
	}
	l := loader{rules: rules, items: map[string]Item{}, effects: map[string]Effect{}, mobs: map[string]MobTemplate{}}
	l.load(&s)
	if l.err != nil {
		return WorldState{}, fmt.Errorf("the saved world is damaged: %s", l.err.Error()) // unwrapped, so that only a migration gives a Rejection
	}
	return l.world.migrated()
}

// A loader builds a state from its saved form. It keeps the first fault that it meets.
type loader struct {
	rules *GameRules
	world WorldState
	err   error

	// Stand-ins for the definitions that the rules lack.
	items   map[string]Item
	effects map[string]Effect
	mobs    map[string]MobTemplate
}

// ok reports whether all is well so far, err included.
func (l *loader) ok(err error) bool {
	if l.err == nil {
		l.err = err
	}
	return l.err == nil
}

func (l *loader) require(condition bool, format string, args ...any) bool {
	if !condition {
		l.ok(fmt.Errorf(format, args...))
	}
	return l.err == nil
}

// each calls load for every item until there is a fault, and says which item had it.
func each[T any](l *loader, section string, items []T, load func(*T)) {
	for i := 0; i < len(items) && l.err == nil; i++ {
		load(&items[i])
		if l.err != nil {
			l.err = fmt.Errorf("%s[%d]: %w", section, i, l.err)
		}
	}
}

func (l *loader) load(s *savedWorld) {
	l.require(s.Format >= 1, "it has no format number")
	l.require(s.Tick >= 0 && s.Tick <= MaxWhole, "tick is %d", s.Tick)
	l.ok(checkRange("width", s.Width, 1, MaxMapSide))
	l.ok(checkRange("height", s.Height, 1, MaxMapSide))
	if !l.ok(checkSettingValues(s.Settings.Table).orNil()) {
		return
	}
	w := &l.world
	*w = WorldState{config: newConfig(l.rules, s.Width, s.Height, Position{}, s.Settings.Table), tick: s.Tick, random: s.Random}
	w.config.spawn = l.position(s.Spawn)
	l.loadBlocks(s.Palette, s.Rows)
	each(l, "chests", s.Chests, l.loadChest)
	dead := l.loadEntities(s.Entities)
	each(l, "absent", s.Absent, func(saved *savedEntity) {
		if e := l.entity(saved, w.holderOf(saved.ID)); e != nil && l.require(e.isPlayer() && e.hp > 0, "it is not a living player") {
			w.keepAbsent(e)
		}
	})
	each(l, "ground", s.Ground, l.loadPile)
	l.loadQueue(s.Queue, s.Ledgers, dead)
	each(l, "packs", s.Packs, l.loadPack)
	l.require(len(dead) == 0, "an entity has no HP, but no die request waits for it")
}

func (l *loader) position(xy [2]float64) Position {
	at, err := l.world.config.locate(Position{xy[0], xy[1]})
	l.ok(err)
	return at
}

func (l *loader) loadBlocks(palette []string, rows []savedRow) {
	blocks := make([]Item, len(palette))
	for i, id := range palette {
		blocks[i] = l.item(id)
	}
	var builder gridBuilder
	nextY := 0
	each(l, "rows", rows, func(row *savedRow) {
		l.require(row.Y >= nextY && row.Y < l.world.config.height, "y is %d, which is out of order or off the map", row.Y)
		l.require(len(row.Runs)%2 == 0, "its runs are not in pairs")
		nextY = row.Y + 1
		for x, runs := 0, row.Runs; len(runs) > 0 && l.err == nil; runs = runs[2:] {
			length := int(runs[0])
			block := int(runs[1])
			if length < 1 || length > l.world.config.width-x || block < 0 || block > len(blocks) {
				l.ok(fmt.Errorf("the run at x = %d leaves the map or the palette", x))
			} else if block > 0 {
				builder.add(Cell{x, row.Y}, length, blocks[block-1])
			}
			x += length
		}
	})
	l.world.blocks = builder.grid()
}

func (l *loader) loadChest(saved *savedChest) {
	w := &l.world
	cell := Cell{saved.At[0], saved.At[1]}
	block, filled := w.Block(cell)
	l.require(filled && !w.chests.Has(cell.key()), "%v holds no block for it", cell)
	slots := l.slots(saved.Slots, 1)
	if l.ok(w.checkFreeID(saved.ID)) {
		w.putChest(&PlacedChest{saved.ID, block, cell, ItemStack{item: block}.with(nil, slots).Contents()})
	}
}

func (l *loader) loadPile(saved *savedPile) {
	w := &l.world
	cell := Cell{saved.At[0], saved.At[1]}
	pile := w.pile(l.position([2]float64{float64(cell.X), float64(cell.Y)}).Cell())
	l.require(pile.IsEmpty(), "%v has two piles", cell)
	pile.slots = l.slots(saved.Stacks, 0)
	if l.require(!pile.IsEmpty() && !slices.Contains(saved.Stacks, nil), "the pile has gaps") {
		w.putPile(cell, pile)
	}
}
