package engine

import (
	"cmp"
	"iter"
	"slices"
)

// A Pile is the stacks that lie in one cell, from the bottom up: at most [MaxSlots] of them.
// It is no obstacle, and stays if a block is placed over it.
type Pile struct {
	Cell   Cell
	Stacks []ItemStack
}

// Piles yields all that lies on the ground, in reading order.
func (w WorldState) Piles() iter.Seq[Pile] {
	return func(yield func(Pile) bool) {
		w.ground.All()(func(key cellKey, pile Chest) bool { return yield(Pile{key.cell(), slices.Clone(pile.slots)}) })
	}
}

// Ground returns the stacks that lie in a cell, from the bottom up.
func (w WorldState) Ground(c Cell) []ItemStack {
	if !w.config.contains(c.Position()) {
		return nil
	}
	return slices.Clone(w.pile(c).slots)
}

// pile returns what lies in a cell, as a chest with no gaps.
func (w *WorldState) pile(c Cell) Chest {
	pile, _ := w.ground.Get(c.key())
	pile.capacity = MaxSlots
	return pile
}

func (w *WorldState) putPile(c Cell, pile Chest) {
	w.groundBytes += bytesOfPile(pile) - bytesOfPile(w.pile(c))
	if pile.IsEmpty() {
		w.ground = w.ground.Delete(c.key())
	} else {
		w.ground = w.ground.Set(c.key(), pile)
	}
}

// dropWhole adds all of a stack to a cell's pile, or nothing.
func (w *WorldState) dropWhole(c Cell, stack ItemStack) error {
	pile, rest := w.pile(c).Add(stack)
	if !rest.IsEmpty() {
		return errPileFull(c)
	}
	w.putPile(c, pile)
	return nil
}

func errPileFull(c Cell) error {
	return reject(NoRoom, "%v already has %d stacks on the ground, which is the limit", c, MaxSlots)
}

// nearestPile returns the cell of the pile nearest to an entity that it can reach. Of several it is
// the first in reading order. The entity's own cell is always nearest.
func (w *WorldState) nearestPile(e *Entity) (nearest Cell, found bool) {
	if own := e.at.Cell(); w.ground.Has(own.key()) {
		return own, true
	}
	low, high := cellsAround(e.at, e.stats.Reach)
	for key := range w.ground.From(low.key()) {
		if key > high.key() {
			break
		}
		distance := e.at.Distance(key.cell().Position())
		if within(distance, e.stats.Reach) && (!found || distance < e.at.Distance(nearest.Position())) && w.inSight(e, key.cell()) {
			nearest = key.cell()
			found = true
		}
	}
	return nearest, found
}

// pilesInReach returns the cells of the piles that an entity can reach, nearest first, and then in reading order.
func (w *WorldState) pilesInReach(e *Entity) (cells []Cell) {
	low, high := cellsAround(e.at, e.stats.Reach)
	for key := range w.ground.From(low.key()) {
		if key > high.key() {
			break
		}
		w.work++
		if key.cell() == e.at.Cell() || (e.Reaches(key.cell().Position()) && w.inSight(e, key.cell())) {
			cells = append(cells, key.cell())
		}
	}
	slices.SortStableFunc(cells, func(a, b Cell) int {
		return cmp.Compare(e.at.Distance(a.Position()), e.at.Distance(b.Position()))
	})
	return cells
}

// Drop puts the stack on a player's cursor on the ground: in their own cell, or in one within reach that no solid block fills.
type Drop struct {
	Actor string
	At    Optional[Position]
}

// Type returns "drop".
func (Drop) Type() string { return "drop" }

func (r Drop) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	optional(c, "at", &r.At, positionFormat)
	return decoded(c, r)
}

func (r Drop) handle(tx *Tx) (Value, error) {
	w := &tx.world
	player, held, err := w.playerHolding(r.Actor)
	if err != nil {
		return nil, err
	}
	at, err := w.standable(r.At.Or(player.at))
	if err != nil {
		return nil, err
	}
	if err := w.checkReach(player, at); err != nil {
		return nil, err
	}
	player.cursor = ItemStack{}
	tx.emit(Event{Name: EventDropped, Actor: r.Actor, Item: held.item.ID(), Amount: held.count, At: Some(at.Cell().Position())})
	tx.store(player)
	err = w.dropWhole(at.Cell(), held)
	tx.noticePile(at.Cell())
	return nil, err
}

// PickUp moves the top stack of a pile within reach to a player's empty cursor. Without At, that is the nearest pile.
type PickUp struct {
	Actor string
	At    Optional[Position]
}

// Type returns "pick_up".
func (PickUp) Type() string { return "pick_up" }

func (r PickUp) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	optional(c, "at", &r.At, positionFormat)
	return decoded(c, r)
}

func (r PickUp) handle(tx *Tx) (Value, error) {
	w := &tx.world
	player, cell, err := r.findPile(w)
	if err != nil {
		return nil, err
	}
	if err := player.checkCursorEmpty(); err != nil {
		return nil, err
	}
	pile := w.pile(cell)
	pile, player.cursor = pile.Swap(len(pile.slots)-1, ItemStack{})
	w.putPile(cell, pile)
	tx.emit(Event{Name: EventPickedUp, Actor: r.Actor, Item: player.cursor.item.ID(), Amount: player.cursor.count, At: Some(cell.Position())})
	tx.store(player)
	return nil, nil
}

func (r PickUp) findPile(w *WorldState) (player *Entity, cell Cell, err error) {
	if at, given := r.At.Get(); given {
		player, cell, err = w.playerReaching(r.Actor, at)
		if err == nil && !w.ground.Has(cell.key()) {
			err = reject(NothingHere, "nothing lies on the ground at %v", cell)
		}
		return player, cell, err
	}
	player, err = w.player(r.Actor)
	if err != nil {
		return nil, cell, err
	}
	cell, found := w.nearestPile(player)
	if !found {
		err = reject(NothingHere, "nothing lies on the ground within %s's reach", r.Actor)
	}
	return player, cell, err
}
