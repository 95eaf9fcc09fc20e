package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"
)

// EmptySymbol marks an empty cell in a [Layout]'s Map.
const EmptySymbol = '.'

// A Layout describes a starting world.
type Layout struct {
	Seed          uint64
	Width, Height int             // taken from Map if 0
	Map           []string        // optional rows of equal length, from y = 0, one symbol a cell
	Legend        map[rune]string // the placeable that each symbol stands for
	Spawn         Position
	Chests        []ChestSpec
	Mobs          []Spawn // an empty ID is generated
	Settings      Table   // over those of the rules; see [CheckSettings]
}

// A ChestSpec describes a placed chest. Its cell must be empty in the Map, or show the same item.
type ChestSpec struct {
	ID    string // generated if empty
	Item  string
	At    Position
	Slots []StackSpec
}

// NewWorld returns the state before a world's first request, once each pack's Create hooks have run.
// The error is a [Problems] that lists every mistake in the layout, or the [*Rejection] of such a hook.
func NewWorld(rules *GameRules, layout Layout) (WorldState, error) {
	problems := CheckSettings(layout.Settings)
	report := reporter{problems: &problems}
	width, height := layout.Width, layout.Height
	if len(layout.Map) > 0 {
		width = cmp.Or(width, utf8.RuneCountInString(layout.Map[0]))
		height = cmp.Or(height, len(layout.Map))
	}
	if widthOK, heightOK := report.inRange("width", width, 1, MaxMapSide), report.inRange("height", height, 1, MaxMapSide); !widthOK || !heightOK {
		return WorldState{}, problems
	}
	checking := new(*rules)
	checking.countMisses(new(int))
	w := WorldState{config: newConfig(checking, Revision, width, height, layout.Settings), random: layout.Seed}
	var err error
	w.config.spawn, err = w.config.locate(layout.Spawn)
	report.ok(err, "spawn")

	w.drawMap(layout.Map, checking.legend(layout.Legend, report.at("legend")), report.at("map"))
	for i, spec := range layout.Chests {
		w.layChest(spec, report.at("chests").index(i))
	}
	report.ok(w.furnish(func(block Item) bool { return block.def.Timer != TimerSpec{} }), "map")
	for i, spec := range layout.Mobs {
		w.layMob(spec, report.at("mobs").index(i))
	}
	if err := problems.orNil(); err != nil {
		return WorldState{}, err
	}
	w.config.rules = rules
	return w.created()
}

// furnish gives slots to each chest's block that has none, and arms the timers of some kinds of block.
// A map can hold far more blocks than a world can hold chests or timers, so it stops at the world's limit.
func (w *WorldState) furnish(arm func(Item) bool) error {
	ceiling := max(w.config.maxBytes, w.bytes()+w.config.maxBytes/2)
	for run := range w.blocks.runs() {
		block, isChest, timed := run.block, run.block.Kind() == KindChest, arm(run.block)
		for i := 0; i < run.length && (isChest || timed); i++ {
			cell := Cell{run.start.X + i, run.start.Y}
			if isChest && !w.chests.Has(cell.key()) {
				w.putChest(&PlacedChest{w.generateID(block.ID(), cell), block, cell, ItemStack{item: block}.Contents()})
			}
			if a := w.attachmentAt(cell.key()); timed && a.due == 0 {
				a.due = w.due(block.def.Timer)
				w.attach(cell.key(), block, a)
			}
			if w.bytes() > ceiling {
				return w.tooLarge(WorldFull)
			}
		}
	}
	return nil
}

// legend resolves the symbols. A faulty one stands for an empty cell, so that the map is not blamed too.
func (r *GameRules) legend(ids map[rune]string, report reporter) map[rune]Item {
	blocks := map[rune]Item{EmptySymbol: {}}
	for _, symbol := range slices.Sorted(maps.Keys(ids)) {
		block, err := r.placeable(ids[symbol])
		if symbol == EmptySymbol {
			err = reject(BadRequest, "%q always marks an empty cell", symbol)
		}
		if !report.ok(err, string(symbol)) {
			block = Item{}
		}
		blocks[symbol] = block
	}
	return blocks
}

func (w *WorldState) drawMap(rows []string, legend map[rune]Item, report reporter) {
	if len(rows) > 0 && len(rows) != w.config.height {
		report.errorf("height is %d, but the number of rows in the map is %d", w.config.height, len(rows))
		return
	}
	var builder gridBuilder
	for y, row := range rows {
		if length := utf8.RuneCountInString(row); length != w.config.width {
			report.index(y).errorf("row %d of the map has %d cells, but the map is %d wide", y, length, w.config.width)
			continue
		}
		x := 0
		for _, symbol := range row {
			block, known := legend[symbol]
			if !known {
				report.index(y).errorf("the symbol %q at %v is not in the legend", symbol, Cell{x, y})
				legend[symbol] = Item{} // once is enough
			}
			if block != (Item{}) {
				builder.add(Cell{x, y}, 1, block)
			}
			x++
		}
	}
	w.blocks = builder.grid()
}

func (w *WorldState) layChest(spec ChestSpec, report reporter) {
	before := len(*report.problems)
	item, err := w.config.rules.items.find(spec.Item)
	if report.ok(err, "item") && item.Kind() != KindChest {
		report.ok(reject(WrongKind, "%s is not a chest", item), "item")
	}
	at, err := w.config.locate(spec.At)
	if err == nil && (w.blocks.at(at.Cell()) != item || w.chests.Has(at.Cell().key())) {
		err = w.checkUnfilled(at.Cell())
	}
	report.ok(misplaced(err, "chest", cmp.Or(spec.ID, spec.Item)), "at")
	if spec.ID == "" {
		spec.ID = w.generateID(spec.Item, at.Cell())
	}
	report.ok(w.checkFreeID(spec.ID), "id")
	if item.Kind() == KindChest && len(spec.Slots) > item.Capacity() {
		report.at("slots").errorf("%d slots are given, but %s has %d", len(spec.Slots), item, item.Capacity())
	}
	slots := make([]ItemStack, len(spec.Slots))
	for i, slot := range spec.Slots {
		slots[i], err = w.config.rules.Stack(slot)
		report.at("slots").index(i).ok(err)
	}
	report.ok(checkChestLimits(slots), "slots")
	if len(*report.problems) == before {
		w.putChest(&PlacedChest{spec.ID, item, at.Cell(), ItemStack{item: item}.with(nil, slots).Contents()})
	}
}

func (w *WorldState) layMob(spec Spawn, report reporter) {
	template, err := w.config.rules.mobs.find(spec.Mob)
	known := report.ok(err, "mob")
	at, err := w.standable(spec.At)
	placed := report.ok(misplaced(err, "mob", cmp.Or(spec.ID, spec.Mob)), "at")
	if spec.ID == "" {
		spec.ID = w.generateID(spec.Mob, at.Cell())
	}
	if report.ok(w.checkFreeID(spec.ID), "id") && known && placed {
		w.admitMob(template, spec.ID, at)
	}
}

// misplaced adds to the fault of a position, if there is one, the name of what was to go there.
func misplaced(err error, noun, name string) error {
	if err == nil {
		return nil
	}
	fault := asRejection(err)
	return reject(fault.Code, "cannot place the %s %q: %s", noun, name, fault.Message)
}

// generateID returns a free ID such as "crate@3,1". It needs no counter, so it leaves no trace in the state.
func (w *WorldState) generateID(what string, c Cell) string {
	id := fmt.Sprintf("%s@%d,%d", what, c.X, c.Y)
	for base, n, stride := id, w.ids.Len(), 1; w.ids.Has(id); n, stride = n+stride, min(2*stride, 1<<20) {
		id = fmt.Sprintf("%s#%d", base, n)
		w.work += probeSteps
	}
	return id
}
