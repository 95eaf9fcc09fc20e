package engine

import (
	"iter"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// A WorldState is a whole world at one moment. It never changes: an operation returns a new state
// that shares all that it did not touch, so any number of old states may be kept, and read from any
// goroutine. States come from [NewWorld] and [LoadWorld]; the zero WorldState is not usable.
type WorldState struct {
	// Exported methods have value receivers. Unexported ones that write work on a draft: a copy that
	// nobody else has seen yet.
	config *config
	tick   int64
	random uint64
	work   int64 // no part of the state; see budget.go

	blocks      grid
	chests      persist.Map[cellKey, *PlacedChest]
	attachments persist.Buffered[cellKey, *attachment] // of blocks, none of them empty
	entities    population
	absent      persist.Map[string, *Entity] // players who have left, as they were then
	ground      persist.Map[cellKey, Chest]  // piles, none of them empty
	queue       queue
	packs       persist.Map[string, packState] // also of packs that the rules no longer have

	// Indexes of the above.
	ids         persist.Map[string, holder]
	present     persist.Map[string, arrival] // players who are in
	names       nameIndex
	blockTimers schedule

	// The sizes of the parts that do not keep their own; see size.go.
	chestBytes, absentBytes, groundBytes, packBytes, attachmentBytes int64
}

// A PlacedChest is a chest that fills a cell.
type PlacedChest struct {
	ID       string
	Item     Item
	Cell     Cell
	Contents Chest
}

// Rules returns the rules that the world runs under.
func (w WorldState) Rules() *GameRules { return w.config.given() }

// Width returns the number of cells in a row.
func (w WorldState) Width() int { return w.config.width }

// Height returns the number of rows.
func (w WorldState) Height() int { return w.config.height }

// Spawn returns where players join unless they say otherwise.
func (w WorldState) Spawn() Position { return w.config.spawn }

// Ticks returns how many ticks have passed.
func (w WorldState) Ticks() int64 { return w.tick }

// Settings returns the settings in force: the engine's defaults, under the rules', under the world's own.
func (w WorldState) Settings() Table { return w.config.settings }

// Block returns what fills a cell. There is nothing if the cell is empty or off the map.
func (w WorldState) Block(c Cell) (block Item, ok bool) { return w.BlockAt(c.Position()) }

// BlockAt is [WorldState.Block] for the cell of a position.
func (w WorldState) BlockAt(p Position) (block Item, ok bool) {
	if w.config.contains(p) {
		block = w.blocks.at(p.Cell())
	}
	return block, block != Item{}
}

// Blocks yields every filled cell in reading order.
func (w WorldState) Blocks() iter.Seq2[Cell, Item] { return w.blocks.all() }

// Chest returns the placed chest with the given ID, and whether there is one.
func (w WorldState) Chest(id string) (PlacedChest, bool) {
	if h := w.holderOf(id); h.kind == aChest {
		chest, _ := w.chests.Get(h.cell)
		return *chest, true
	}
	return PlacedChest{}, false
}

// ChestAt returns the placed chest in a cell, and whether there is one.
func (w WorldState) ChestAt(c Cell) (PlacedChest, bool) {
	if chest, ok := w.chests.Get(c.key()); ok && chest.Cell == c {
		return *chest, true
	}
	return PlacedChest{}, false
}

// Chests yields the placed chests in reading order.
func (w WorldState) Chests() iter.Seq[PlacedChest] {
	return func(yield func(PlacedChest) bool) {
		w.chests.All()(func(_ cellKey, chest *PlacedChest) bool { return yield(*chest) })
	}
}

// Entity returns the mob, or the player who is in, with the given ID, and whether there is one.
func (w WorldState) Entity(id string) (Entity, bool) {
	if h := w.holderOf(id); h.kind.isEntity() {
		stored, _ := w.entities.byArrival.Get(h.arrival)
		return stored.asOf(w.tick), true
	}
	return Entity{}, false
}

// Entities yields the mobs and the players who are in, in order of arrival.
func (w WorldState) Entities() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for _, stored := range w.entities.byArrival.All() {
			if !yield(stored.asOf(w.tick)) {
				return
			}
		}
	}
}

// EntitiesNear yields the entities within radius of a position, by cell in reading order, then in
// order of arrival. Its cost follows the entities nearby, not all of them.
func (w WorldState) EntitiesNear(at Position, radius float64) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for stored := range w.entities.near(at, radius, new(int64)) {
			if !yield(stored.asOf(w.tick)) {
				return
			}
		}
	}
}

// Player returns the player with the given ID, and whether that player is in.
func (w WorldState) Player(id string) (Player, bool) {
	if a, ok := w.present.Get(id); ok {
		return Player{*w.entities.copyAt(a, w.tick)}, true
	}
	return Player{}, false
}

// Players returns the players who are in, in order of ID.
func (w WorldState) Players() []Player {
	players := make([]Player, 0, w.present.Len())
	for _, a := range w.present.All() {
		players = append(players, Player{*w.entities.copyAt(a, w.tick)})
	}
	return players
}

// PlayerIDs yields the IDs of the players who are in, in order.
func (w WorldState) PlayerIDs() iter.Seq[string] { return w.present.Keys() }

// AbsentPlayerIDs yields the IDs of the players who have left, in order.
func (w WorldState) AbsentPlayerIDs() iter.Seq[string] { return w.absent.Keys() }

// AbsentPlayer returns a player who has left, as they would come back, and whether there is one with that ID.
func (w WorldState) AbsentPlayer(id string) (Player, bool) {
	if record, ok := w.absent.Get(id); ok {
		return Player{record.returning(w.tick)}, true
	}
	return Player{}, false
}

// AbsentPlayers returns the players who have left, as they would come back, in order of ID.
func (w WorldState) AbsentPlayers() []Player {
	players := make([]Player, 0, w.absent.Len())
	for _, record := range w.absent.All() {
		players = append(players, Player{record.returning(w.tick)})
	}
	return players
}

// putChest places a chest, or replaces the contents of one that is placed.
func (w *WorldState) putChest(chest *PlacedChest) {
	key := chest.Cell.key()
	old, replaces := w.chests.Get(key)
	if !replaces {
		w.blocks = w.blocks.with(chest.Cell, chest.Item)
		w.ids = w.ids.Set(chest.ID, holder{kind: aChest, cell: key})
	}
	w.chests = w.chests.Set(key, chest)
	w.chestBytes += chest.bytes() - old.bytes()
}

// clearCell empties a cell, drops what was attached to it, and returns its block as a stack, with the contents of a chest.
func (w *WorldState) clearCell(c Cell) ItemStack {
	block := w.blocks.at(c)
	if block == (Item{}) {
		return ItemStack{}
	}
	stack := ItemStack{item: block, count: 1}
	w.attach(c.key(), block, attachment{})
	w.blocks = w.blocks.with(c, Item{})
	if chest, ok := w.chests.Get(c.key()); ok {
		w.chests = w.chests.Delete(c.key())
		w.chestBytes -= chest.bytes()
		w.ids = w.ids.Delete(chest.ID)
		stack = stack.with(nil, chest.Contents.slots)
	}
	return stack
}
