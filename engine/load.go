package engine

import (
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
)

// LoadWorld reads what [WorldState.MarshalJSON] wrote, and refuses JSON that breaks any of the world's
// invariants. The rules need not be those that it was saved under: things that they do not define are
// kept, inert, and so are stacks and chests that they make too full. See [WorldState.Unknown].
// Packs that are newer than the save run their migrations; if one fails, the error is its [*Rejection].
func LoadWorld(rules *GameRules, data []byte) (WorldState, error) {
	return ReadWorld(rules, InSavedOrder(data), Revision)
}

// ReadWorld is LoadWorld in little more memory than the world takes, for text from
// [WorldState.WriteJSON] or [InSavedOrder]. The world runs under a revision of the engine's rules from 1 to
// [Revision]. An error of the reader comes back wrapped.
func ReadWorld(rules *GameRules, text io.Reader, atRevision int) (WorldState, error) {
	if err := checkRevision(atRevision); err != nil {
		return WorldState{}, err
	}
	l := newLoader(rules, revision(atRevision))
	err := json.UnmarshalRead(text, &l.saved, json.RejectUnknownMembers(true))
	if err == nil {
		l.finish()
	}
	switch {
	case l.saved.Format > SaveFormat: // that explains any other fault
		return WorldState{}, fmt.Errorf("the world was saved in format %d, and this version reads up to %d", l.saved.Format, SaveFormat)
	case l.err != nil:
		return WorldState{}, fmt.Errorf("the saved world is damaged: %s", l.err.Error()) // unwrapped, so that only a migration gives a Rejection
	case err != nil:
		return WorldState{}, fmt.Errorf("the saved world is damaged: %w", err)
	}
	if err := l.mend(); err != nil {
		return WorldState{}, fmt.Errorf("under these packs, %s", err.Error())
	}
	return l.world.migrated()
}

// mend gives blocks and mobs what their definitions have gained since the save: slots, and timers.
func (l *loader) mend() error {
	if !l.revision.mendsOnLoad() {
		return nil
	}
	w := &l.world
	timed := map[Item]bool{}
	for _, id := range l.saved.Timed.Blocks {
		block := l.item(id)
		timed[block] = true
		if block.Kind() == KindUnknown {
			block.def.wasTimed = true
		}
	}
	timedMobs := map[MobTemplate]bool{}
	for _, id := range l.saved.Timed.Mobs {
		template := l.mob(id)
		timedMobs[template] = true
		if !template.Known() {
			template.def.wasTimed = true
		}
	}
	for _, stored := range w.entities.byArrival.All() {
		if template := stored.profile.template; template.Known() && template.def.Timer != (TimerSpec{}) && !timedMobs[template] && stored.extras.get().due == 0 {
			mob := new(*stored)
			mob.editExtras().due = w.due(template.def.Timer)
			w.entities.store(mob)
		}
	}
	err := w.furnish(func(block Item) bool { return block.def.Timer != TimerSpec{} && !timed[block] })
	w.work = 0
	return err
}

// A loader builds a state from its saved form. It keeps the first fault that it meets.
type loader struct {
	rules    *GameRules
	revision revision
	saved    savedWorld
	world    WorldState
	err      error

	stage       stage
	header      savedHeader // as it was when the first list began
	blocks      []Item      // the palette's
	grid        gridBuilder
	nextY       int
	entities    []*Entity
	ids         map[string]holder
	dead        map[string]bool // the entities whose deaths have not been found in the queue
	sameRules   bool            // as the saved stats were worked out under
	effectSteps int64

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

func newLoader(rules *GameRules, r revision) *loader {
	l := &loader{
		rules: rules, revision: r, dead: map[string]bool{},
		items: map[string]Item{}, effects: map[string]Effect{}, mobs: map[string]MobTemplate{},
	}
	l.saved.Rows.take = during(l, loadingRows, "rows", l.loadRow)
	l.saved.Chests.take = during(l, loadingChests, "chests", l.loadChest)
	l.saved.Attached.take = during(l, loadingAttached, "attached", l.loadAttached)
	l.saved.Entities.take = during(l, loadingEntities, "entities", l.loadEntity)
	l.saved.Absent.take = during(l, loadingAbsent, "absent", l.loadAbsent)
	l.saved.Ground.take = during(l, loadingGround, "ground", l.loadPile)
	return l
}

func (l *loader) loadHeader() {
	s := &l.saved
	l.header = s.savedHeader
	l.require(s.Format >= 1 && s.Format <= SaveFormat, "it has no format number")
	l.require(s.Tick >= 0 && s.Tick <= MaxWhole, "tick is %d", s.Tick)
	l.ok(checkRange("width", s.Width, 1, MaxMapSide))
	l.ok(checkRange("height", s.Height, 1, MaxMapSide))
	if !l.ok(checkSettingValues(s.Settings.Table).orNil()) {
		return
	}
	w := &l.world
	*w = WorldState{config: newConfig(l.rules, l.revision, s.Width, s.Height, s.Settings.Table), tick: s.Tick, random: s.Random}
	w.config.spawn = l.position(s.Spawn)
	l.sameRules = s.Rules != "" && s.Rules == l.rules.fingerprint
	for _, id := range s.Palette {
		l.blocks = append(l.blocks, l.item(id))
	}
}

func (l *loader) finish() {
	s := &l.saved
	if !l.advance(loaded) || !l.require(s.savedHeader == l.header, outOfOrder) {
		return
	}
	l.loadQueue(s.Queue.kept, s.Ledgers, l.dead)
	each(l, "packs", s.Packs.kept, l.loadPack)
	l.require(len(l.dead) == 0, "an entity has no HP, but no die request waits for it")
}

func (l *loader) position(xy [2]float64) Position {
	at, err := l.world.config.locate(Position{xy[0], xy[1]})
	l.ok(err)
	return at
}

func (l *loader) loadRow(row *savedRow) {
	l.require(row.Y >= l.nextY && row.Y < l.world.config.height, "y is %d, which is out of order or off the map", row.Y)
	l.require(len(row.Runs)%2 == 0, "its runs are not in pairs")
	l.nextY = row.Y + 1
	for x, runs := 0, row.Runs; len(runs) > 0 && l.err == nil; runs = runs[2:] {
		length := int(runs[0])
		block := int(runs[1])
		if length < 1 || length > l.world.config.width-x || block < 0 || block > len(l.blocks) {
			l.ok(fmt.Errorf("the run at x = %d leaves the map or the palette", x))
		} else if block > 0 {
			l.grid.add(Cell{x, row.Y}, length, l.blocks[block-1])
		}
		x += length
	}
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

func (l *loader) loadAttached(saved *savedOnBlock) {
	w := &l.world
	cell := Cell{saved.At[0], saved.At[1]}
	block, filled := w.Block(cell)
	a := l.attachment(saved.savedAttachment)
	if l.require(filled && !w.attachments.Has(cell.key()) && !a.isEmpty(), "%v holds no block for it, or it is empty", cell) {
		w.attach(cell.key(), block, a)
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
