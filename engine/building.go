package engine

// Mine moves a block within reach, or its drops, into a player's inventory. That takes a mining power
// of at least its hardness. A chest gives up its ID, and keeps its contents unless its drops cannot hold them.
type Mine struct {
	Actor string
	At    Position
}

// Type returns "mine".
func (Mine) Type() string { return "mine" }

func (r Mine) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "at", &r.At, positionFormat)
	return decoded(c, r)
}

func (r Mine) handle(tx *Tx) (Value, error) {
	player, cell, err := tx.world.playerReaching(r.Actor, r.At)
	if err != nil {
		return nil, err
	}
	block := tx.world.blocks.at(cell)
	if block == (Item{}) {
		return nil, reject(NoBlock, "%v is empty", cell)
	}
	if power := player.miningPower(); power < block.Hardness() {
		return nil, reject(TooHard, "%s has a hardness of %d; %s's mining power is %d", block, block.Hardness(), r.Actor, power)
	}
	if tx.world.isPaced(player) {
		err = tx.keepPace(player, mining, float64(tx.world.config.conduct.MineTicks))
		if err != nil {
			return nil, err
		}
	}
	mined, _, err := tx.changeBlock(blockChange{cell: cell, from: block, spill: block.spillsWhenMined(), agent: Agent{r.Actor, r.Type()}})
	if err != nil {
		return nil, err
	}
	tx.emit(Event{Name: EventMined, Actor: r.Actor, Item: block.ID(), At: Some(cell.Position())})
	if err := tx.collect(player, mined, cell); err != nil {
		return nil, err
	}
	tx.store(player)
	laterWith(tx, &block.def.OnMine, r)
	return nil, nil
}

// whole returns the one stack that mining a block gives with its contents, and whether it gives that and not its drops.
// A placeable has contents if it was a chest under other rules, and then it must keep them.
func (s ItemStack) whole() (ItemStack, bool) {
	if heir, found := s.item.heir(); found {
		s.item = heir
		return s, true
	}
	return s, !s.item.def.Drops.given || (s.detail != nil && s.item.Kind() != KindChest)
}

// heir returns the chest that a chest's contents go with when it is mined: its only drop, if that is sure and large enough.
func (i Item) heir() (Item, bool) {
	drops := i.def.drops
	if i.Kind() != KindChest || len(drops) != 1 {
		return Item{}, false
	}
	only := drops[0]
	return only.Item, only.chance == 1 && only.Count == 1 && only.Item.Capacity() >= i.Capacity()
}

func (i Item) spillsWhenMined() bool {
	_, hasHeir := i.heir()
	return i.Kind() == KindChest && i.def.Drops.given && !hasHeir
}

// collect puts a mined block, or its drops, in a player's inventory.
func (tx *Tx) collect(player *Entity, mined ItemStack, cell Cell) error {
	noRoom := func(item Item) error { return reject(NoRoom, "%s's inventory has no room for %s", player.ID(), item) }
	if stack, whole := mined.whole(); whole {
		var rest ItemStack
		player.inventory, rest = player.inventory.Add(stack)
		if !rest.IsEmpty() {
			return noRoom(stack.item)
		}
		return nil
	}
	for _, found := range tx.roll(mined.item.def.drops) {
		var left int
		player.inventory, left = player.inventory.give(found)
		if left > 0 {
			return noRoom(found.Item)
		}
		tx.emit(Event{Name: EventFound, Actor: player.ID(), Item: found.Item.ID(), Amount: found.Count, At: Some(cell.Position())})
	}
	return nil
}

// Place fills a cell within reach, which is empty or holds a replaceable block, with one placeable from a player's
// cursor. The stack's label, bar and data do not pass to the block. For a chest the output is {"id": ID}.
type Place struct {
	Actor string
	At    Position
	ID    Optional[string] // of a chest; generated unless given
}

// Type returns "place".
func (Place) Type() string { return "place" }

func (r Place) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "at", &r.At, positionFormat)
	optional(c, "id", &r.ID, textFormat)
	return decoded(c, r)
}

func (r Place) handle(tx *Tx) (Value, error) {
	player, cell, err := tx.world.playerReaching(r.Actor, r.At)
	if err != nil {
		return nil, err
	}
	held, err := player.held()
	if err != nil {
		return nil, err
	}
	// Under other rules an item may have had details that a plain block would lose.
	if !held.item.Kind().IsPlaceable() || len(held.enchantments()) > 0 || (held.item.Kind() != KindChest && len(held.slots()) > 0) {
		return nil, reject(WrongKind, "%s cannot be placed", held.item)
	}
	old := tx.world.blocks.at(cell)
	if old != (Item{}) && (!old.Replaceable() || old == held.item) {
		return nil, reject(Blocked, "%v holds %s", cell, old)
	}
	_, chestID, err := tx.changeBlock(blockChange{cell: cell, from: old, to: held, id: r.ID, spill: true, agent: Agent{r.Actor, r.Type()}})
	if err != nil {
		return nil, err
	}
	player.cursor = held.less(1)
	tx.emit(Event{Name: EventPlaced, Actor: r.Actor, Item: held.item.ID(), At: Some(cell.Position())})
	tx.store(player)
	laterWith(tx, &held.item.def.OnPlace, r)
	if chestID == "" {
		return nil, nil
	}
	return Table{}.With("id", String(chestID)), nil
}

// playerReaching returns a living player and the cell of a position within their reach.
func (w *WorldState) playerReaching(id string, at Position) (*Entity, Cell, error) {
	player, err := w.player(id)
	if err != nil {
		return nil, Cell{}, err
	}
	at, err = w.config.locate(at)
	if err != nil {
		return nil, Cell{}, err
	}
	return player, at.Cell(), w.checkReach(player, at)
}
